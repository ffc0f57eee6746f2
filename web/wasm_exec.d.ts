// Stands in for Go's script, so that the type checker leaves it alone.
export {};
