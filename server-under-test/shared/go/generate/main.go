// Command generate writes the contract's messages and stubs to gen/, with nothing but the Go toolchain.
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/pluginpb"
)

const (
	module    = "rpcparity/shared"
	protoRoot = "../../../proto"
)

func main() {
	compiler := protocompile.Compiler{
		Resolver: protocompile.WithStandardImports(&protocompile.SourceResolver{ImportPaths: []string{protoRoot}}),
	}
	files, err := compiler.Compile(context.Background(),
		"connectrpc/conformance/v1/client_compat.proto", "connectrpc/conformance/v1/server_compat.proto")
	if err != nil {
		log.Fatal(err)
	}
	request := &pluginpb.CodeGeneratorRequest{Parameter: new("module=" + module)}
	for _, file := range files {
		addWithImports(request, file)
	}
	for _, plugin := range []string{"protoc-gen-go", "protoc-gen-go-grpc", "protoc-gen-connect-go"} {
		if err := runPlugin(plugin, request); err != nil {
			log.Fatalf("%s: %v", plugin, err)
		}
	}
}

// addWithImports adds a file after its imports, as plugins require. A file's folder names its Go package.
func addWithImports(request *pluginpb.CodeGeneratorRequest, file protoreflect.FileDescriptor) {
	descriptor := protodesc.ToFileDescriptorProto(file)
	if slices.ContainsFunc(request.ProtoFile, func(added *descriptorpb.FileDescriptorProto) bool {
		return added.GetName() == file.Path()
	}) {
		return
	}
	for i := range file.Imports().Len() {
		addWithImports(request, file.Imports().Get(i).FileDescriptor)
	}
	request.ProtoFile = append(request.ProtoFile, descriptor)
	if file.Package() != "google.protobuf" {
		folder := path.Dir(file.Path())
		name := path.Base(path.Dir(folder)) + path.Base(folder)
		request.FileToGenerate = append(request.FileToGenerate, file.Path())
		*request.Parameter += fmt.Sprintf(",M%s=%s/gen/%s", file.Path(), module, name)
	}
}

func runPlugin(name string, request *pluginpb.CodeGeneratorRequest) error {
	input, err := proto.Marshal(request)
	if err != nil {
		return err
	}
	command := exec.Command("go", "tool", name)
	command.Stdin, command.Stderr = bytes.NewReader(input), os.Stderr
	output, err := command.Output()
	if err != nil {
		return err
	}
	var response pluginpb.CodeGeneratorResponse
	if err := proto.Unmarshal(output, &response); err != nil {
		return err
	}
	if response.Error != nil {
		return errors.New(response.GetError())
	}
	for _, file := range response.File {
		if err := os.MkdirAll(filepath.Dir(file.GetName()), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(file.GetName(), []byte(file.GetContent()), 0o666); err != nil {
			return err
		}
	}
	return nil
}
