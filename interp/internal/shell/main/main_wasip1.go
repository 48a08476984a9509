// Command main is the shell module, as WebAssembly.
package main

func init() { sys.Serve(shell.New()) }

func main() {}
