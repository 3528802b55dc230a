// Command floor is the empty Go program that the benchmarks compare against.
package main

func main() {}
