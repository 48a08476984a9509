package control

// Engine is an interp.Engine.
type Engine struct {
	// LimitWarm bounds the memory of the instances that all Shells keep between their processes.
	LimitWarm func(bytes int64)
}

var engineProvider any

// ProvideEngine is how package interp makes OfEngine work.
func ProvideEngine[E any](of func(E) Engine) { engineProvider = of }

// OfEngine returns the controls of an *interp.Engine.
func OfEngine[E any](engine E) Engine { return engineProvider.(func(E) Engine)(engine) }
