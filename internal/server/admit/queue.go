package admit

import "cmp"

// queue is a heap of a tenant's waiting processes: by their Shells' turns, and then as they came.
type queue []*pacer

func (q queue) Len() int { return len(q) }

func (q queue) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(q[i].place, q[j].place), cmp.Compare(q[i].number, q[j].number)) < 0
}

func (q queue) Swap(i, j int) {
	q[i], q[j] = q[j], q[i]
	q[i].index, q[j].index = i, j
}

func (q *queue) Push(p any) {
	p.(*pacer).index = len(*q)
	*q = append(*q, p.(*pacer))
}

func (q *queue) Pop() any {
	last := len(*q) - 1
	p := (*q)[last]
	(*q)[last] = nil
	*q = (*q)[:last]
	return p
}
