package walk

// Rules are the ignore rules in force in a folder, for a caller that walks by itself.
type Rules struct{ rules rules }

// RulesAbove returns the rules that reach a project's root from the folders above it.
func RulesAbove(root string) Rules { return Rules{inherited(root, root, true)} }

// RepositoryRules returns the rules that a repository starts with, before any .gitignore.
func RepositoryRules(top string) Rules { return Rules{repositoryRules(top)} }

// WithFolder adds a folder's .gitignore.
func (r Rules) WithFolder(dir string) Rules { return Rules{r.rules.withFolder(dir)} }

// Ignores judges one name in the folder. The caller has judged its parents.
func (r Rules) Ignores(abs string, isFolder bool) bool { return r.rules.ignores(abs, isFolder) }
