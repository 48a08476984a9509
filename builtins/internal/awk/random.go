package awk

// generator gives the numbers of gawk's rand, which scripts see the same on every run: an additive
// feedback generator of degree 63, drawn through a shuffle box.
type generator struct {
	state [63]uint32
	rear  int
	box   [512]uint32
	last  uint32
}

func newGenerator(seed uint32) *generator {
	const modulus = 1<<31 - 1
	g := new(generator)
	g.state[0] = seed
	for i := 1; i < len(g.state); i++ {
		x := int64(int32(g.state[i-1]))
		if x == 0 {
			x = 123459876
		}
		g.state[i] = uint32((x*16807%modulus + modulus) % modulus)
	}
	for i := range g.box {
		g.box[i] = g.step()
	}
	g.last = g.step()
	for range 10 * len(g.state) {
		g.draw()
	}
	return g
}

func (g *generator) step() uint32 {
	front := (g.rear + 1) % len(g.state)
	g.state[front] += g.state[g.rear]
	g.rear = front
	return g.state[front] >> 1
}

func (g *generator) draw() float64 {
	slot := &g.box[g.last%uint32(len(g.box))]
	g.last, *slot = *slot, g.step()
	return float64(g.last)
}

func (m *machine) rand() float64 {
	if m.random == nil {
		m.random = newGenerator(uint32(toInt(m.seed)))
	}
	for {
		low, high := m.random.draw(), m.random.draw()
		// Adding a half and taking it away rounds the last bits as gawk does.
		if x := float64(0.5+(low/(1<<31)+high)/(1<<31)) - 0.5; x < 1 {
			return x
		}
	}
}

// reseed returns the seed before.
func (m *machine) reseed(seed float64) float64 {
	before := m.seed
	m.seed, m.random = float64(toInt(seed)), nil
	return before
}
