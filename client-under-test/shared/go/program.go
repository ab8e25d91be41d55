package client

import (
	"errors"
	"io"
	"log"
	"sync"

	"rpcparity/shared/contract"
	pb "rpcparity/shared/gen/conformancev1"
	"rpcparity/shared/stdio"
)

// Run makes each call on stdin as it arrives, and returns after the last.
func Run(library Library) {
	connections := &pool{library: library, shared: map[string]Connection{}}
	var open sync.WaitGroup
	for {
		request := &pb.ClientCompatRequest{}
		if err := stdio.Read(request); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			log.Fatalf("reading a ClientCompatRequest from stdin: %v", err)
		}
		open.Go(func() { stdio.Write(answer(connections, request)) })
	}
	open.Wait()
}

func answer(connections *pool, request *pb.ClientCompatRequest) *pb.ClientCompatResponse {
	response := &pb.ClientCompatResponse{TestName: request.TestName}
	if result, err := invoke(connections, request); err != nil {
		response.Result = &pb.ClientCompatResponse_Error{Error: &pb.ClientErrorResult{Message: contract.Text(err.Error())}}
	} else {
		response.Result = &pb.ClientCompatResponse_Response{Response: result}
	}
	return response
}

// invoke fails only if the call cannot be made.
func invoke(connections *pool, request *pb.ClientCompatRequest) (*pb.ClientResponseResult, error) {
	connection, release, err := connections.take(request)
	if err != nil {
		return nil, err
	}
	defer release()
	s := newSequence(request)
	// Cancelling comes last, or the handler could see a cancellation that the case did not ask for.
	defer s.cancel()
	if request.InProcess == nil {
		return s.run(connection)
	}
	journal, forget := connections.journals.expect(request)
	defer forget()
	result, err := s.run(connection)
	if err == nil {
		result.Journal = journal.await(remainingDelay(request, len(result.Payloads)))
	}
	return result, err
}
