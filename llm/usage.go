package llm

// Usage counts the tokens of one request the same way for every service: the
// three input counts don't overlap, and Output includes reasoning.
type Usage struct {
	Input      int
	CacheRead  int
	CacheWrite int
	Output     int
	// Cost is the charge in US dollars, if the service reported one.
	Cost *float64
}

// Prompt returns how much of the context window the request filled.
func (u Usage) Prompt() int { return u.Input + u.CacheRead + u.CacheWrite }

// A Price is in US dollars a million tokens.
type Price struct {
	Input      float64
	CacheRead  float64
	CacheWrite float64
	Output     float64
	// Long, unless it is zero, is the price of a request with a long prompt.
	Long Tier
}

// A Tier prices the whole of a request whose [Usage.Prompt] is more than Above tokens.
type Tier struct {
	Above      int
	Input      float64
	CacheRead  float64
	CacheWrite float64
	Output     float64
}

// Cost returns the charge that the service reported, else the charge at this
// price. It returns nil if there is neither: p may be nil, and a service may not report usage.
func (p *Price) Cost(u Usage) *float64 {
	if u.Cost != nil || p == nil {
		return u.Cost
	}
	if u == (Usage{}) && p.Input+p.Output > 0 {
		return nil
	}
	if long := p.Long; long.Above > 0 && u.Prompt() > long.Above {
		p = &Price{Input: long.Input, CacheRead: long.CacheRead, CacheWrite: long.CacheWrite, Output: long.Output}
	}
	return new((float64(u.Input)*p.Input + float64(u.CacheRead)*p.CacheRead +
		float64(u.CacheWrite)*p.CacheWrite + float64(u.Output)*p.Output) / 1e6)
}
