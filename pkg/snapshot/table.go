package snapshot

import (
	"encoding/binary"
	"hash/fnv"
	"io"
	"maps"
	"slices"
)

// The file is a constant hash table, so that a look-up costs two small reads however much is registered:
//
//	magic | file size | bucket count | offset of each bucket, and of the end | buckets
//
// A bucket is a checksum and then length-prefixed keys and values. Numbers are 32-bit little-endian.
// The magic changes with the meaning of any record, which makes an older file "damaged" and so rebuilt.
const (
	magic      = "relaybay snap 4\n"
	headerSize = len(magic) + 8
)

var order = binary.LittleEndian

func hash(seed uint32, data []byte) uint32 {
	h := fnv.New32a()
	_, _ = h.Write(data) // a hash never fails to write
	return h.Sum32() ^ seed
}

func encodeTable(records map[string][]byte) []byte {
	count := uint32(len(records)) + 1
	buckets := make([][]byte, count)
	for _, key := range slices.Sorted(maps.Keys(records)) {
		i := hash(0, []byte(key)) % count
		buckets[i] = appendField(appendField(buckets[i], []byte(key)), records[key])
	}
	file := make([]byte, headerSize+4*int(count+1))
	copy(file, magic)
	order.PutUint32(file[len(magic)+4:], count)
	for i, bucket := range buckets {
		order.PutUint32(file[headerSize+4*i:], uint32(len(file)))
		file = append(order.AppendUint32(file, hash(count+uint32(i), bucket)), bucket...)
	}
	order.PutUint32(file[headerSize+4*int(count):], uint32(len(file)))
	order.PutUint32(file[len(magic):], uint32(len(file)))
	return file
}

func appendField(to, field []byte) []byte {
	return append(order.AppendUint32(to, uint32(len(field))), field...)
}

func cutField(from []byte) (field, rest []byte, ok bool) {
	if len(from) < 4 || uint64(order.Uint32(from)) > uint64(len(from)-4) {
		return nil, nil, false
	}
	end := 4 + int(order.Uint32(from))
	return from[4:end], from[end:], true
}

type table struct {
	file        io.ReaderAt
	size, count uint32
	buckets     map[uint32][]byte
}

func openTable(file io.ReaderAt, size int64) (*table, error) {
	var header [headerSize]byte
	if _, err := file.ReadAt(header[:], 0); err != nil || string(header[:len(magic)]) != magic {
		return nil, ErrDamaged
	}
	t := &table{file, order.Uint32(header[len(magic):]), order.Uint32(header[len(magic)+4:]), map[uint32][]byte{}}
	if int64(t.size) != size || t.count == 0 {
		return nil, ErrDamaged
	}
	return t, nil
}

// get gives a key's value, or nil where there is none.
func (t *table) get(key string) ([]byte, error) {
	rest, err := t.bucket(hash(0, []byte(key)) % t.count)
	for err == nil && len(rest) > 0 {
		name, afterName, _ := cutField(rest)
		value, afterValue, ok := cutField(afterName)
		if !ok {
			return nil, ErrDamaged
		}
		if string(name) == key {
			return value, nil
		}
		rest = afterValue
	}
	return nil, err
}

func (t *table) bucket(i uint32) ([]byte, error) {
	if bucket, read := t.buckets[i]; read {
		return bucket, nil
	}
	var bounds [8]byte
	if _, err := t.file.ReadAt(bounds[:], int64(headerSize)+4*int64(i)); err != nil {
		return nil, ErrDamaged
	}
	start, end := order.Uint32(bounds[:]), order.Uint32(bounds[4:])
	if end > t.size || start > end || end-start < 4 {
		return nil, ErrDamaged
	}
	data := make([]byte, end-start)
	if _, err := t.file.ReadAt(data, int64(start)); err != nil || order.Uint32(data) != hash(t.count+i, data[4:]) {
		return nil, ErrDamaged
	}
	t.buckets[i] = data[4:]
	return data[4:], nil
}
