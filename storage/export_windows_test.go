package storage

var MoveFile = &moveFile
