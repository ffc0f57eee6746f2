//go:build wine

package testkit

import _ "unsafe" // For go:linkname.

// Wine 8 lacks the call with which os.RemoveAll, and so t.TempDir, deletes
// files. This switch of the standard library picks the older one.
//
//go:linkname deleteTheOldWay internal/syscall/windows.TestDeleteatFallback
var deleteTheOldWay bool

func init() { deleteTheOldWay = true }
