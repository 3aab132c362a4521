package dev.tend.world.etcd;

import com.google.protobuf.ByteString;
import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.world.Store.Changes;
import dev.tend.api.world.Store.Entry;
import io.etcd.jetcd.api.CompactionRequest;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.KeyValue;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.RangeResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads keys. */
final class KeyRangeReader {
  private static final ByteString ZERO = ByteString.copyFrom(new byte[1]);
  private static final int FIRST_PAGE = 128;
  private static final int PAGE_BYTES = 1 << 20;
  private static final int MOST_RESTARTS = 3;

  private final LeaderLossFailover failover;

  KeyRangeReader(LeaderLossFailover failover) {
    this.failover = failover;
  }

  /** The first key of a prefix. etcd has no empty key. */
  static ByteString start(String prefix) {
    return prefix.isEmpty() ? ZERO : ByteString.copyFromUtf8(prefix);
  }

  /** The first key after a prefix. As an end, a zero byte means that there is none. */
  static ByteString end(String prefix) {
    if (prefix.isEmpty()) {
      return ZERO;
    }
    byte[] bytes = ByteString.copyFromUtf8(prefix).toByteArray();
    bytes[bytes.length - 1]++;
    return ByteString.copyFrom(bytes);
  }

  static Entry entry(KeyValue pair) {
    return new Entry(
        pair.getKey().toStringUtf8(),
        Bytes.copyOf(pair.getValue().toByteArray()),
        pair.getModRevision());
  }

  void compact() throws Failure, InterruptedException {
    RangeRequest any = RangeRequest.newBuilder().setKey(ByteString.copyFromUtf8("/")).build();
    try {
      long now = failover.callIdempotent(KVGrpc.getRangeMethod(), any).getHeader().getRevision();
      var _ =
          failover.callIdempotent(
              KVGrpc.getCompactMethod(), CompactionRequest.newBuilder().setRevision(now).build());
    } catch (EtcdCallException fault) {
      if (!fault.says("has been compacted")) {
        throw fault.failure();
      }
    }
  }

  Optional<Entry> get(String key) throws Failure, InterruptedException {
    RangeRequest request = RangeRequest.newBuilder().setKey(ByteString.copyFromUtf8(key)).build();
    try {
      return failover.callIdempotent(KVGrpc.getRangeMethod(), request).getKvsList().stream()
          .findFirst()
          .map(KeyRangeReader::entry);
    } catch (EtcdCallException fault) {
      throw fault.failure();
    }
  }

  Changes read(String prefix) throws Failure, InterruptedException {
    for (int restarts = 0; ; restarts++) {
      try {
        return readPages(prefix);
      } catch (EtcdCallException fault) {
        // The revision of the first page has been compacted, or lost in a restore.
        if (!fault.says("required revision") || restarts == MOST_RESTARTS) {
          throw fault.failure();
        }
      }
    }
  }

  private Changes readPages(String prefix) throws EtcdCallException, Failure, InterruptedException {
    List<Entry> entries = new ArrayList<>();
    RangeRequest.Builder request =
        RangeRequest.newBuilder()
            .setKey(start(prefix))
            .setRangeEnd(end(prefix))
            .setLimit(FIRST_PAGE);
    while (true) {
      RangeResponse page = page(request);
      if (request.getRevision() == 0) {
        request.setRevision(page.getHeader().getRevision());
      }
      page.getKvsList().forEach(pair -> entries.add(entry(pair)));
      if (!page.getMore()) {
        return new Changes(request.getRevision(), true, entries, Set.of());
      }
      // etcd limits a page by its keys, so their size so far must stand for that of the next.
      long fitting = (long) PAGE_BYTES * page.getKvsCount() / page.getSerializedSize();
      request
          .setKey(page.getKvsList().getLast().getKey().concat(ZERO))
          .setLimit(Math.clamp(fitting, 1, 8 * request.getLimit()));
    }
  }

  private RangeResponse page(RangeRequest.Builder request)
      throws EtcdCallException, Failure, InterruptedException {
    while (true) {
      try {
        return failover.callIdempotent(KVGrpc.getRangeMethod(), request.build());
      } catch (EtcdCallException fault) {
        if (!fault.isAnswerTooLarge() || request.getLimit() == 1) {
          throw fault;
        }
        request.setLimit(Math.max(1, request.getLimit() / 8));
      }
    }
  }
}
