package estate

// Adjacency groups links by where they lead.
type Adjacency struct {
	starts, from []int32
}

// Gather groups links that lead to indexes below size, in linear time.
func Gather(size int, links []Link) Adjacency {
	a := Adjacency{starts: make([]int32, size+1), from: make([]int32, len(links))}
	for _, link := range links {
		a.starts[link.To]++
	}
	for i := range size {
		a.starts[i+1] += a.starts[i]
	}
	for _, link := range links {
		a.starts[link.To]--
		a.from[a.starts[link.To]] = link.From
	}
	return a
}

// Into returns where the links into an index come from.
func (a Adjacency) Into(i int32) []int32 { return a.from[a.starts[i]:a.starts[i+1]] }
