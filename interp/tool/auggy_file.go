package tool

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/config"
	"github.com/nacre-sh/nacre/internal/guest"
	"github.com/nacre-sh/nacre/internal/wiring"
	"github.com/nacre-sh/nacre/policy"
)

// ParsePolicy reads a policy file: nacre's own, for which the Config is the zero value, or Auggy's,
// which has "type: bash" and also configures that dialect. Give the Policy to the Shell.
func ParsePolicy(file []byte) (policy.Policy, Config, error) {
	if !config.HasKey(file, "type") {
		if config.HasKey(file, "config") {
			return policy.Policy{}, Config{}, errors.New(`the key "config" is Auggy's, whose file also needs the line "type: bash"`)
		}
		p, err := policy.Parse(file)
		return p, Config{}, err
	}
	f := auggyFile{risk: restricted, config: Config{Dialect: Auggy}}
	if err := config.Decode(file, f.keys()); err != nil {
		return policy.Policy{}, Config{}, err
	}
	if f.risk == scriptsOnly {
		f.hideExec()
	}
	p := f.policy()
	return p, f.config, p.Validate()
}

// risk is one of Auggy's presets.
type risk string

const (
	scriptsOnly  risk = "scripts-only"
	restricted   risk = "restricted"
	standard     risk = "standard"
	unrestricted risk = "unrestricted"
)

type auggyFile struct {
	risk             risk
	allowed, blocked []string
	inheritEnv       *bool
	config           Config
}

func (f *auggyFile) keys() config.Decoder {
	var kind, name string
	c := &f.config
	return config.Mapping(config.Keys{
		"name": config.Text(&name),
		"type": config.Text(&kind).Then(func() error {
			if kind != "bash" {
				return fmt.Errorf("type %q is not Auggy's bash augment: give the file that has type: bash", kind)
			}
			return nil
		}),
		"config": config.Mapping(config.Keys{
			"risk": config.Text(&f.risk).Then(func() error {
				if !slices.Contains([]risk{scriptsOnly, restricted, standard, unrestricted}, f.risk) {
					return fmt.Errorf("unknown risk %q: use scripts-only, restricted, standard or unrestricted", f.risk)
				}
				return nil
			}),
			"allowedCommands": config.Texts(&f.allowed, checkCommandName), "blockedCommands": config.Texts(&f.blocked, nil),
			"workingDir": config.Text(&c.Dir), "env": config.Variables(&c.Env), "inheritEnv": optionalBool(&f.inheritEnv),
			"timeout": milliseconds(&c.Timeout), "maxOutputBytes": positive(&c.HeadBytes), "maxToolCallsPerTurn": positive(&c.CallsPerTurn),
			"scripts":       config.List(&c.Scripts, scriptKeys),
			"perTrustLevel": accessKeys(&c.Access),
		}),
	}).Then(f.check)
}

func scriptKeys(s *Script) config.Decoder {
	return config.Mapping(config.Keys{
		"name": config.Text(&s.Name), "description": config.Text(&s.Description), "command": config.Text(&s.Command),
		"workingDir": config.Text(&s.Dir), "timeout": milliseconds(&s.Timeout),
	})
}

func accessKeys(target *map[Trust]Access) config.Decoder {
	levels, keys := make(map[Trust]Access), make(config.Keys)
	for _, trust := range []Trust{TrustCreator, TrustAgent, TrustPublic} {
		var a Access
		keys[string(trust)] = config.Mapping(config.Keys{
			"neverExpose": config.Texts(&a.Hidden, checkToolName), "requiresHumanApproval": config.Texts(&a.NeedApproval, checkToolName),
		}).Then(func() error {
			levels[trust], *target = a, levels
			return nil
		})
	}
	return config.Mapping(keys)
}

func checkToolName(name string) error {
	if !slices.Contains(Auggy.toolNames(), name) {
		return fmt.Errorf("unknown tool %q: use %s or %s", name, auggyExec, auggyScript)
	}
	return nil
}

func checkCommandName(name string) error {
	if len(strings.Fields(name)) != 1 || name == policy.AnyProgram || strings.Contains(name, "/") {
		return fmt.Errorf("%q is not a command's name: give one bare name for each item", name)
	}
	return nil
}

func optionalBool(target **bool) config.Decoder {
	var value bool
	return config.Bool(&value).Then(func() error {
		*target = &value
		return nil
	})
}

func positive(target *int) config.Decoder {
	return config.Count(target).Then(func() error {
		if *target == 0 {
			return errors.New("0 would allow nothing: give a positive number, or leave the key out")
		}
		return nil
	})
}

func milliseconds(target *time.Duration) config.Decoder {
	var count int
	return positive(&count).Then(func() error {
		*target = time.Duration(count) * time.Millisecond
		return nil
	})
}

func (f *auggyFile) check() error {
	switch {
	case f.risk == scriptsOnly && len(f.config.Scripts) == 0:
		return errors.New("risk scripts-only needs scripts: add some under config")
	case f.risk == scriptsOnly:
	case len(f.allowed) == 0 && (f.risk == restricted || f.allowed != nil):
		return errors.New("allowedCommands has no command: list some, such as [echo, ls, cat, pwd, date]")
	}
	withTrust := f.config
	withTrust.Trust = TrustCreator
	return withTrust.check()
}

func (f *auggyFile) hideExec() {
	if f.config.Access == nil {
		f.config.Access = make(map[Trust]Access)
	}
	for _, trust := range []Trust{TrustCreator, TrustAgent, TrustPublic} {
		if access, named := f.config.Access[trust]; named || trust == TrustCreator {
			access.Hidden = append(slices.Clip(access.Hidden), auggyExec)
			f.config.Access[trust] = access
		}
	}
}

func (f *auggyFile) policy() policy.Policy {
	p := policy.Policy{
		Profile: policy.Write, Allow: f.allowed, Deny: slices.Concat(auggyBlocked, f.blocked),
		Env: policy.Env{Pass: strings.Fields("PATH HOME USER LANG TERM SHELL")},
	}
	if *cmp.Or(f.inheritEnv, new(f.risk == unrestricted)) {
		p.Env.Mode = policy.EnvAll
	}
	switch f.risk {
	case restricted:
		p.Profile = policy.ReadOnly
	case scriptsOnly:
		p.Allow = []string{"true"} // so that the policy gives nothing away under another dialect
	}
	p.SingleCommand = len(p.Allow) > 0
	network := f.risk == standard || f.risk == unrestricted
	for _, name := range f.allowed {
		if !slices.ContainsFunc(wiring.Builtins(), func(m *guest.Module) bool { return slices.Contains(m.Commands, name) }) {
			p.Host = append(p.Host, policy.HostRule{Program: name, Network: network, Vars: f.vars()})
		}
	}
	// Under an Allow list, only the operator's scripts can use this rule.
	if len(p.Allow) == 0 || len(f.config.Scripts) > 0 {
		p.Host = append(p.Host, policy.HostRule{Program: policy.AnyProgram, Network: network, Vars: []string{"*"}})
	}
	return p
}

// vars lets the file's own variables reach a host program, whatever their names.
func (f *auggyFile) vars() []string { return sortedKeys(f.config.Env) }
