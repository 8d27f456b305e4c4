// Package sdktest compares what the adapters send with what the vendors' SDKs send
// for the same call. The SDKs take minutes to compile, so its tests need the build tag "sdk".
package sdktest
