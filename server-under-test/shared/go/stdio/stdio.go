// Package stdio exchanges length-prefixed messages with the runner.
package stdio

import (
	"encoding/binary"
	"io"
	"log"
	"os"

	"google.golang.org/protobuf/proto"
)

// Read fills message from the next frame on stdin. It returns io.EOF only between frames.
func Read(message proto.Message) error {
	var size uint32
	if err := binary.Read(os.Stdin, binary.BigEndian, &size); err != nil {
		return err
	}
	body, err := io.ReadAll(io.LimitReader(os.Stdin, int64(size)))
	if err != nil {
		return err
	}
	if int64(len(body)) < int64(size) {
		return io.ErrUnexpectedEOF
	}
	return proto.Unmarshal(body, message)
}

// Write sends one frame to stdout, and ends the program if it cannot. Goroutines may call it at once,
// since an os.File finishes one Write before it starts the next.
func Write(message proto.Message) {
	frame, err := proto.MarshalOptions{}.MarshalAppend(make([]byte, 4), message)
	if err == nil {
		binary.BigEndian.PutUint32(frame, uint32(len(frame)-4))
		_, err = os.Stdout.Write(frame)
	}
	if err != nil {
		log.Fatalf("writing to stdout: %v", err)
	}
}
