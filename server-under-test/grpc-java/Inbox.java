package rpcparity;

import io.grpc.stub.StreamObserver;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Hands what grpc-java tells an observer to a thread that waits for it. */
class Inbox<T> implements StreamObserver<T> {
  private final BlockingQueue<Optional<T>> events = new LinkedBlockingQueue<>();
  private volatile Throwable failure;
  private boolean ended;

  @Override
  public void onNext(T message) {
    events.add(Optional.of(message));
  }

  @Override
  public synchronized void onError(Throwable cause) {
    if (!ended) {
      failure = cause;
      onCompleted();
    }
  }

  @Override
  public synchronized void onCompleted() {
    ended = true;
    events.add(Optional.empty());
  }

  /** Waits for the next message, and returns null at the end of the stream. */
  T take() throws InterruptedException {
    return events.take().orElse(null);
  }

  /** Why the stream ended, or null if it ended cleanly. */
  Throwable failure() {
    return failure;
  }
}
