// Package projecttest holds the tests of the project as a whole: which package may import which,
// what the public packages export, and the set-up script.
package projecttest
