package dev.tend.world.etcd;

import com.google.protobuf.ByteString;
import dev.tend.api.Failure;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.RangeRequest;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptors;
import io.grpc.ConnectivityState;
import io.grpc.Context;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The connection to one server. It is never mended: a broken one is replaced. */
final class ServerConnection {
  private final URI url;
  private final ManagedChannel channel;

  /** Its calls are refused by a server that has no leader, instead of being left to wait. */
  private final Channel requiringLeader;

  /** Holds the calls that can be made again elsewhere. */
  private final Context.CancellableContext idempotentCalls = Context.ROOT.withCancellation();

  private volatile @Nullable Failure searchFailure;

  ServerConnection(URI url, ManagedChannel channel) {
    this.url = url;
    this.channel = channel;
    Metadata headers = new Metadata();
    headers.put(Metadata.Key.of("hasleader", Metadata.ASCII_STRING_MARSHALLER), "true");
    requiringLeader =
        ClientInterceptors.intercept(channel, MetadataUtils.newAttachHeadersInterceptor(headers));
  }

  URI url() {
    return url;
  }

  boolean isOpen() {
    return channel.getState(false) == ConnectivityState.READY;
  }

  /** Proves with a linearizable read that the server votes and is in touch with a quorum. */
  void probeQuorum(Duration limit) throws EtcdCallException, InterruptedException {
    RangeRequest request =
        RangeRequest.newBuilder()
            .setKey(ByteString.copyFromUtf8("/tend/v1/"))
            .setCountOnly(true)
            .build();
    var _ = callIdempotent(KVGrpc.getRangeMethod(), request, limit);
  }

  /** A call that is cut short when the connection is retired. */
  <Q, A> A callIdempotent(MethodDescriptor<Q, A> method, Q request, Duration limit)
      throws EtcdCallException, InterruptedException {
    Context outer = idempotentCalls.attach();
    try {
      return callAtMostOnce(method, request, limit);
    } finally {
      idempotentCalls.detach(outer);
    }
  }

  /** A call that is left to finish when the connection is retired. */
  <Q, A> A callAtMostOnce(MethodDescriptor<Q, A> method, Q request, Duration limit)
      throws EtcdCallException, InterruptedException {
    return call(requiringLeader, method, request, limit);
  }

  /** A call that a server answers without a leader too. */
  <Q, A> A callWithoutLeader(MethodDescriptor<Q, A> method, Q request, Duration limit)
      throws EtcdCallException, InterruptedException {
    return call(channel, method, request, limit);
  }

  private <Q, A> A call(Channel through, MethodDescriptor<Q, A> method, Q request, Duration limit)
      throws EtcdCallException, InterruptedException {
    CallOptions options =
        CallOptions.DEFAULT.withDeadlineAfter(limit.toNanos(), TimeUnit.NANOSECONDS);
    try {
      return ClientCalls.blockingUnaryCall(through, method, options, request);
    } catch (StatusRuntimeException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      throw new EtcdCallException(url, e.getStatus());
    }
  }

  /** A stream, which ends when the connection is retired. */
  <Q, A> ClientCall<Q, A> stream(MethodDescriptor<Q, A> method) {
    Context outer = idempotentCalls.attach();
    try {
      return requiringLeader.newCall(method, CallOptions.DEFAULT);
    } finally {
      idempotentCalls.detach(outer);
    }
  }

  /** Ends its use, because another server will do. */
  void retire() {
    idempotentCalls.cancel(null);
    channel.shutdown();
  }

  /** Ends its use, and tells those who were using it that no server will do. */
  void retire(Failure why) {
    searchFailure = why;
    retire();
  }

  /** Spares a user of this connection a second search that would fail like the first. */
  void throwIfSearchFailed() throws Failure {
    Failure why = searchFailure;
    if (why != null) {
      throw new Failure(why.message());
    }
  }
}
