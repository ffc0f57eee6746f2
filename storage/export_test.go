//go:build !js

package storage

type (
	Disk   = disk
	File   = file
	OSDisk = osDisk
)

func OnDisk(dir string, d Disk) *Storage { return On(newFiles(dir, d, d)) }
