package input

// MaxJSONDepth is how deep JSON from outside may nest. Code that walks it may cost its size for each level.
const MaxJSONDepth = 100

// JSONShape returns how many items all the lists of a JSON text hold, and how deep it nests. It allocates
// nothing, so it can tell what decoding would cost. It stops counting one level past MaxJSONDepth.
func JSONShape[T string | []byte](text T) (items, depth int) {
	var isList [MaxJSONDepth + 1]bool
	level, itemMayStart := 0, false
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c <= ' ' {
			continue
		}
		if itemMayStart && c != ']' {
			items++
		}
		itemMayStart = false
		switch c {
		case '"':
			i = endOfString(text, i)
		case '[', '{':
			level++
			if depth = max(depth, level); level > MaxJSONDepth {
				return items, depth
			}
			isList[level], itemMayStart = c == '[', c == '['
		case ']', '}':
			level = max(level-1, 0)
		case ',':
			itemMayStart = isList[level]
		}
	}
	return items, depth
}

func endOfString[T string | []byte](text T, start int) int {
	i := start + 1
	for ; i < len(text) && text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i
}
