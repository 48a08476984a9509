package policy

import (
	"errors"
	"fmt"

	"github.com/nacre-sh/nacre/internal/config"
)

// fileVersion is the newest version of the policy file.
const fileVersion = 1

func init() { config.Provide((*Policy).keys) }

// Parse reads a policy file, which docs/policy.md describes. An error names the line at fault.
func Parse(file []byte) (Policy, error) {
	var p Policy
	if err := config.Decode(file, p.keys()); err != nil {
		return Policy{}, err
	}
	return p, nil
}

func (p *Policy) keys() config.Decoder {
	l := &p.Limits
	version, guard := fileVersion, true
	return config.Mapping(config.Keys{
		"version": config.Count(&version).Then(func() error {
			if version != fileVersion {
				return fmt.Errorf("version %d is not one that this nacre reads: upgrade nacre, or write version %d", version, fileVersion)
			}
			return nil
		}),
		"profile": config.Text(&p.Profile).Then(func() error { return p.Profile.validate() }),
		"limits": config.Mapping(config.Keys{
			"time": config.Duration(&l.Time), "memory": config.Size(&l.Memory),
			"file_bytes": config.Size(&l.FileBytes), "file_entries": config.Count(&l.FileEntries),
			"processes": config.Count(&l.Processes), "descriptors": config.Count(&l.Descriptors),
			"script": config.Size(&l.Script), "output": config.Size(&l.Output), "discard": config.Size(&l.Discard),
		}),
		"allow": config.Texts(&p.Allow, validatePrefix).Then(func() error {
			if len(p.Allow) == 0 {
				return errors.New("an empty list could mean all commands or none: list some, or remove the key")
			}
			return nil
		}),
		"deny":              config.Texts(&p.Deny, validatePrefix),
		"single_command":    config.Bool(&p.SingleCommand),
		"accident_guard":    config.Bool(&guard).Then(func() error { p.NoAccidentGuard = !guard; return nil }),
		"hidden":            config.Texts(&p.Hidden, validatePattern),
		"git_config_writes": config.Bool(&p.GitConfigWrites),
		"confinement":       config.Text(&p.Confinement).Then(func() error { return p.Confinement.validate() }),
		"env": config.Mapping(config.Keys{
			"mode": config.Text(&p.Env.Mode).Then(func() error { return p.Env.Mode.validate() }),
			"pass": config.Texts(&p.Env.Pass, validateVariable),
		}),
		"host": config.List(&p.Host, (*HostRule).keys),
	})
}

func (r *HostRule) keys() config.Decoder {
	var operands int
	rule := config.Mapping(config.Keys{
		"program": config.Text(&r.Program), "path": config.Text(&r.Path), "reason": config.Text(&r.Reason),
		"subcommands": config.Texts(&r.Subcommands, nil).Then(func() error {
			if len(r.Subcommands) == 0 {
				return errors.New("an empty list could mean all subcommands or none: list some, or remove the key")
			}
			return nil
		}),
		"flags":        config.Texts(&r.Flags, validateFlag),
		"max_operands": config.Count(&operands).Then(func() error { r.MaxOperands = &operands; return nil }),
		"match":        config.Texts(&r.Match, nil), "no_match": config.Texts(&r.NoMatch, nil),
		"vars": config.Texts(&r.Vars, validateVariable), "env": config.Variables(&r.Env),
		"network": config.Bool(&r.Network), "read": config.Texts(&r.Read, nil), "write": config.Texts(&r.Write, nil),
		"limits": config.Mapping(config.Keys{
			"cpu": config.Duration(&r.Limits.CPU), "memory": config.Size(&r.Limits.Memory),
			"file_bytes": config.Size(&r.Limits.FileBytes), "descriptors": config.Count(&r.Limits.Descriptors),
		}),
		"ask": config.Bool(&r.Ask), "detach": config.Bool(&r.Detach),
	})
	return config.TextOr(&r.Program, rule).Then(func() error { return r.validate() })
}
