package minimize

import (
	"path"
	"slices"
	"strings"
)

var (
	// runners holds the filter of each program, or program and subcommand.
	runners = map[string]filter{
		"go test": goTest, "go vet": goVet, "cargo test": cargoTest, "cargo t": cargoTest,
		"bun test": bunTest, "jest": jest, "vitest": vitest, "pytest": pytest, "py.test": pytest,
		"pytest-3": pytest, "eslint": eslint, "tsc": tsc,
	}

	// launchers run the program that their first operand names.
	launchers = []string{
		"npx", "bunx", "uvx", "pnpm", "yarn", "env",
		"npm exec", "pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx", "bun x", "uv run", "poetry run",
	}

	// scripts run a script from package.json, whose output alone tells which programs ran.
	scripts = []string{
		"npm test", "npm t", "npm run", "npm run-script",
		"pnpm test", "pnpm run", "yarn test", "yarn run", "bun run",
	}

	// valueFlags are the flags of the above, and of python, whose value is the next word.
	valueFlags = []string{
		"-C", "-W", "-X", "-p", "--package", "--prefix", "--workspace", "--filter", "--cwd",
		"--with", "--python", "--project", "--directory", "--extra", "--group",
	}

	python = newPattern(`^python[\d.]*$`)
)

// filtersFor returns the filters for what the command may print, or none if it is unknown.
func filtersFor(words []string) []filter {
	for len(words) > 0 {
		program, _, _ := strings.Cut(path.Base(words[0]), "@") // vitest@3
		if f, ok := runners[program]; ok {
			return []filter{f}
		}
		rest := fromOperand(words[1:])
		if len(rest) == 0 {
			break
		}
		pair := program + " " + rest[0]
		if f, ok := runners[pair]; ok {
			return []filter{f}
		}
		switch {
		case slices.Contains(scripts, pair):
			return []filter{jest, vitest, bunTest, eslint, tsc}
		case slices.Contains(launchers, pair):
			words = fromOperand(rest[1:])
		case slices.Contains(launchers, program):
			words = rest
		case python.matches(program) && slices.Contains(words[:len(words)-len(rest)], "-m"):
			words = rest
		default:
			return nil
		}
	}
	return nil
}

// fromOperand skips the flags, assignments and +toolchain at the start of args.
func fromOperand(args []string) []string {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case slices.Contains(valueFlags, arg):
			i++
		case !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "+") && !strings.Contains(arg, "="):
			return args[i:]
		}
	}
	return nil
}
