//go:build !js

package storage

type (
	Disk   = disk
	File   = file
	OSDisk = osDisk
)

func OnDisk(dir string, d Disk) *Storage { return On(&files{dir: dir, disk: d}) }
