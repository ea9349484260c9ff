package federation_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/quintet-operators/quintet/operators/unleash/internal/federation"
)

const schema = `name: "instance.proto" syntax: "proto3" message_type {
	name: "Instance"
	field {number: 1 name: "version" type: TYPE_INT32}
	field {number: 2 name: "status" type: TYPE_INT32}
	field {number: 3 name: "name" type: TYPE_STRING}
	field {number: 4 name: "url" type: TYPE_STRING}
	field {number: 5 name: "secretToken" type: TYPE_STRING}
	field {number: 6 name: "namespaces" type: TYPE_STRING label: LABEL_REPEATED}
	field {number: 7 name: "clusters" type: TYPE_STRING label: LABEL_REPEATED}
	field {number: 8 name: "secretNonce" type: TYPE_STRING}
}`

// agreement returns a check that Decode reads any bytes as Google's decoder does, and that Encode loses nothing.
func agreement(tb testing.TB) func(*testing.T, []byte) {
	var file descriptorpb.FileDescriptorProto
	require.NoError(tb, prototext.Unmarshal([]byte(schema), &file))
	descriptor, err := protodesc.NewFile(&file, nil)
	require.NoError(tb, err)

	return func(t *testing.T, data []byte) {
		reference := dynamicpb.NewMessage(descriptor.Messages().Get(0))
		referenceErr := proto.Unmarshal(data, reference)
		got, err := federation.Decode(data)
		require.Equal(t, referenceErr == nil, err == nil, "%x: the reference says %v, we say %v", data, referenceErr, err)
		if err != nil {
			return
		}
		require.Equal(t, fromReference(reference), got, "%x", data)
		again, err := federation.Decode(got.Encode())
		require.NoError(t, err)
		require.Equal(t, got, again)
	}
}

func fromReference(m *dynamicpb.Message) federation.Message {
	field := func(n protoreflect.FieldNumber) protoreflect.Value { return m.Get(m.Descriptor().Fields().ByNumber(n)) }
	list := func(n protoreflect.FieldNumber) (items []string) {
		for i := range field(n).List().Len() {
			items = append(items, field(n).List().Get(i).String())
		}
		return items
	}
	return federation.Message{
		Status: federation.Status(field(2).Int()), Name: field(3).String(), URL: field(4).String(),
		AdminKey: field(5).String(), Namespaces: list(6), Clusters: list(7), Nonce: field(8).String(),
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(announcement().Encode())
	f.Add([]byte("not a message"))
	f.Add([]byte{0x80, 0x80, 0x80, 0x80, 0x10, 0x00}) // one past the last field number
	f.Fuzz(agreement(f))
}

func TestDamagedMessagesDecodeAsWithGooglesDecoder(t *testing.T) {
	check, random := agreement(t), rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		data := announcement().Encode()
		for range 1 + random.IntN(3) {
			data[random.IntN(len(data))] = byte(random.Uint32())
		}
		check(t, data[:len(data)-random.IntN(2)*random.IntN(len(data))])
	}
}
