//go:build !windows && (!unix || aix)

package vfs

import "errors"

func lockDescriptor(uintptr, LockMode) error { return errors.ErrUnsupported }
