package assets

// ExampleSource returns the text of an example's scenario without writing anything, or nil for an unknown name.
func ExampleSource(name string) []byte {
	source, _ := exampleFiles.ReadFile("examples/" + name + "/" + name + ".etl.yaml")
	return source
}
