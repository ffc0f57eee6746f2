package main

func save() {}
