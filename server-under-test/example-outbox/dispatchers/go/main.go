// Command dispatch makes one pass over the outbox: dispatch URL NAME.
package main

import (
	"bytes"
	"encoding/json"
	"log"
	"net/http"
	"os"
)

type object = map[string]any

type reply struct {
	EffectIDs              []string
	Receipt, Code, Message string
}

func post(method string, request object) (result reply) {
	body, err := json.Marshal(request)
	if err != nil {
		log.Fatal(err)
	}
	response, err := http.Post(os.Args[1]+"/outbox.v1."+method, "application/json", bytes.NewReader(body))
	if err != nil {
		log.Fatal(err)
	}
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(&result); err != nil {
		log.Fatal(err)
	}
	return result
}

func outbox(method string, request object) reply {
	result := post("OutboxService/"+method, request)
	if result.Code != "" {
		log.Fatalf("%s failed: %s: %s", method, result.Code, result.Message)
	}
	return result
}

func main() {
	for _, id := range outbox("Claim", object{}).EffectIDs {
		delivery := post("ConnectorService/Deliver", object{"effectId": id})
		attempt := object{"dispatcher": os.Args[2], "receipt": delivery.Receipt, "error": delivery.Code}
		outbox("RecordAttempt", object{"effectId": id, "attempt": attempt})
	}
}
