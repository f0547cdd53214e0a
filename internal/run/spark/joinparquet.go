package spark

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"os"
)

const parquetMagic = "PAR1"

// The fields of a Parquet footer that say where things are, by their numbers in parquet.thrift.
const (
	fileRows, fileRowGroups                              = 3, 4
	groupColumns, groupOffset, groupOrdinal              = 1, 5, 7
	chunkOffset, chunkMetadata, chunkOffsetIndex         = 2, 3, 4
	chunkOffsetIndexSize, chunkIndex, chunkIndexSize     = 5, 6, 7
	dataPage, indexPage, dictionaryPage, bloomFilterPage = 9, 10, 11, 14
)

var errDamagedPart = errors.New("a part that Spark wrote is damaged")

// joinParquet makes one Parquet file of several with one schema, so that all workers can share the encoding.
// It copies their row groups as they are, and writes one footer for them all. It returns their rows.
func joinParquet(path string, parts []string) (rows int64, err error) {
	out, err := os.Create(path)
	if err != nil {
		return 0, err
	}
	rows, err = copyRowGroups(out, parts)
	return rows, cmp.Or(err, out.Sync(), out.Close())
}

func copyRowGroups(out *os.File, parts []string) (rows int64, err error) {
	if _, err := out.WriteString(parquetMagic); err != nil {
		return 0, err
	}
	var whole *thrift
	var shift int64
	for _, part := range parts {
		footer, size, err := copyBody(out, part)
		if err != nil {
			return 0, err
		}
		groups := footer.field(fileRowGroups).items
		for _, group := range groups {
			moveRowGroup(group, shift)
		}
		if shift += size; whole == nil {
			whole = footer
			continue
		}
		whole.field(fileRows).number += footer.field(fileRows).number
		all := whole.field(fileRowGroups)
		all.items = append(all.items, groups...)
	}
	footer := whole.append(nil)
	_, err = out.Write(append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), parquetMagic...))
	return whole.field(fileRows).number, err
}

// moveRowGroup leaves out the page indexes, which are optional and hold offsets of their own.
func moveRowGroup(group *thrift, by int64) {
	group.shift(by, groupOffset)
	group.drop(groupOrdinal)
	for _, chunk := range group.field(groupColumns).items {
		chunk.shift(by, chunkOffset)
		chunk.drop(chunkOffsetIndex, chunkOffsetIndexSize, chunkIndex, chunkIndexSize)
		chunk.field(chunkMetadata).shift(by, dataPage, indexPage, dictionaryPage, bloomFilterPage)
	}
}

// copyBody copies what lies between a file's first mark and its footer.
func copyBody(out *os.File, path string) (footer *thrift, size int64, err error) {
	in, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	defer func() { _ = in.Close() }()
	var ending [8]byte
	end, err := in.Seek(-int64(len(ending)), io.SeekEnd)
	if err == nil {
		_, err = io.ReadFull(in, ending[:])
	}
	length := int64(binary.LittleEndian.Uint32(ending[:]))
	if size = end - length - int64(len(parquetMagic)); err != nil || string(ending[4:]) != parquetMagic || size < 0 {
		return nil, 0, errDamagedPart
	}
	reader := thriftReader{rest: make([]byte, length)}
	if _, err = in.ReadAt(reader.rest, end-length); err != nil {
		return nil, 0, err
	}
	if footer = reader.value(thriftStruct); reader.damaged {
		return nil, 0, errDamagedPart
	}
	if _, err = in.Seek(int64(len(parquetMagic)), io.SeekStart); err == nil {
		_, err = io.CopyN(out, in, size)
	}
	return footer, size, err
}
