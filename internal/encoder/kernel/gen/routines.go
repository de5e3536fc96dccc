package main

// These mirror package kernel, whose type routines says what each routine does.
const (
	dim           = 384
	headDim       = 32
	quantizedNorm = 32000

	rowBytes          = 4 * dim
	quantizedRowBytes = 2 * dim
	cacheLine         = 64
)

func allRoutines(m machine) {
	linear(m)
	quantize(m)
	normalize(m)
	gelu(m)
	score(m)
	softmax(m)
	blend(m)
}

func floats(name string) param { return param{name, "*float32"} }
func count(name string) param  { return param{name, "int"} }

func vectorBytes(m machine) int { return 4 * m.Lanes() }

// times runs body n times, counting in w.
func times(m machine, w word, n int, body func()) {
	m.Set(w, n)
	m.Repeat(w, 1, body)
}

// A tile is a block of a matrix product that stays in registers: up to six rows
// by two vectors. Row r's sums are in the registers 2r and 2r+1.
const (
	tileRight0 vec = 12 + iota
	tileRight1
	tileLeft
)

func tileSum(row, half int) vec { return vec(2*row + half) }

func eachSum(rows int, do func(row, half int, sum vec)) {
	for row := range rows {
		for half := range 2 {
			do(row, half, tileSum(row, half))
		}
	}
}

// tileStep multiplies one value of each left row, leftStride bytes apart, by
// the two vectors at right, and adds the products to the tile.
func tileStep(m machine, accumulate func(sum, x, y vec), rows int, left addr, leftStride int, right addr) {
	m.Load(tileRight0, right)
	m.Load(tileRight1, addr{right.base, right.offset + vectorBytes(m)})
	for row := range rows {
		m.Broadcast(tileLeft, addr{left.base, left.offset + row*leftStride})
		accumulate(tileSum(row, 0), tileLeft, tileRight0)
		accumulate(tileSum(row, 1), tileLeft, tileRight1)
	}
}

func linear(m machine) {
	args := m.Begin("linear", floats("dst"), floats("base"), count("baseStep"), param{"x", "*int16"},
		floats("xScales"), count("rows"), param{"panel", "*int16"}, floats("panelScales"))
	dst, base, baseStep, x, xScales, rows, panel, panelScales := args[0], args[1], args[2], args[3], args[4], args[5], args[6], args[7]
	weights, ahead, steps := m.NewWord(), m.NewWord(), m.NewWord()

	const unroll, pairs = 4, dim / 2
	stepBytes := 2 * vectorBytes(m)
	// A short text is bound by memory, so every tile fetches a part of the panels to come.
	aheadBytes := max(cacheLine, stepBytes)
	m.Copy(ahead, panel)
	m.Advance(ahead, pairs*stepBytes)

	for _, height := range []int{6, 4, 2} {
		m.Repeat(rows, height, func() {
			eachSum(height, func(_, _ int, sum vec) { m.DotZero(sum) })
			m.Copy(weights, panel)
			times(m, steps, pairs/unroll, func() {
				for line := 0; line < aheadBytes; line += cacheLine {
					m.Prefetch(addr{ahead, line})
				}
				for i := range unroll {
					tileStep(m, m.Dot, height, addr{x, 4 * i}, quantizedRowBytes, addr{weights, i * stepBytes})
				}
				m.Advance(x, 4*unroll)
				m.Advance(weights, unroll*stepBytes)
				m.Advance(ahead, aheadBytes)
			})
			m.Advance(x, (height-1)*quantizedRowBytes)

			m.Load(tileRight0, addr{panelScales, 0})
			m.Load(tileRight1, addr{panelScales, vectorBytes(m)})
			for row := range height {
				m.Broadcast(tileLeft, addr{xScales, 4 * row})
				for half := range 2 {
					sum := tileSum(row, half)
					m.DotEnd(sum)
					m.Unary(toFloat, sum, sum)
					m.Binary(mul, sum, sum, tileLeft)
				}
				for half := range 2 {
					m.Load(tileLeft, addr{base, half * vectorBytes(m)})
					m.AddProduct(tileLeft, tileSum(row, half), tileRight0+vec(half))
					m.Store(addr{dst, row*rowBytes + half*vectorBytes(m)}, tileLeft)
				}
				m.AdvanceBy(base, baseStep)
			}
			m.Advance(dst, height*rowBytes)
			m.Advance(xScales, 4*height)
		})
	}
	m.End()
}

// attentionRows is the height of the attention's tiles.
const attentionRows = 4

func score(m machine) {
	args := m.Begin("score", floats("scores"), floats("keys"), count("rows"), floats("queries"))
	scores, keys, rows, queries := args[0], args[1], args[2], args[3]
	stripBytes := 2 * vectorBytes(m)
	m.Repeat(rows, attentionRows, func() {
		eachSum(attentionRows, func(_, _ int, sum vec) { m.Zero(sum) })
		for d := range headDim {
			tileStep(m, m.AddProduct, attentionRows, addr{keys, 4 * d}, rowBytes, addr{queries, d * stripBytes})
		}
		eachSum(attentionRows, func(row, half int, sum vec) {
			m.Store(addr{scores, row*stripBytes + half*vectorBytes(m)}, sum)
		})
		m.Advance(scores, attentionRows*stripBytes)
		m.Advance(keys, attentionRows*rowBytes)
	})
	m.End()
}

func blend(m machine) {
	args := m.Begin("blend", floats("dst"), floats("weights"), floats("values"), count("rows"))
	dst, weights, values, rows := args[0], args[1], args[2], args[3]
	eachSum(attentionRows, func(_, _ int, sum vec) { m.Zero(sum) })
	m.Repeat(rows, 1, func() {
		tileStep(m, m.AddProduct, attentionRows, addr{weights, 0}, 4, addr{values, 0})
		m.Advance(weights, 2*vectorBytes(m))
		m.Advance(values, rowBytes)
	})
	eachSum(attentionRows, func(row, half int, sum vec) {
		m.Store(addr{dst, row*rowBytes + half*vectorBytes(m)}, sum)
	})
	m.End()
}
