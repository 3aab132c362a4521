package dev.tend.world.etcd;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.world.etcd.client.EtcdClient;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.LeaseGrantRequest;
import io.etcd.jetcd.api.LeaseGrpc;
import io.etcd.jetcd.api.LeaseKeepAliveRequest;
import io.etcd.jetcd.api.LeaseRevokeRequest;
import io.etcd.jetcd.api.TxnResponse;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The World's primitives, on etcd. */
final class EtcdStore implements EtcdClient {
  private final LeaderLossFailover failover;
  private final EtcdMembership members;
  private final Set<PrefixWatch> watches = ConcurrentHashMap.newKeySet();
  private boolean closed;

  EtcdStore(LeaderLossFailover failover, EtcdMembership members) {
    this.failover = failover;
    this.members = members;
  }

  @Override
  public Optional<Entry> get(String key) throws Failure, InterruptedException {
    return new KeyRangeReader(failover).get(key);
  }

  @Override
  public Changes read(String prefix) throws Failure, InterruptedException {
    return new KeyRangeReader(failover).read(prefix);
  }

  @Override
  public OptionalLong commit(List<Condition> conditions, List<Write> writes)
      throws Failure, InterruptedException {
    try {
      TxnResponse answer =
          failover.callAtMostOnce(
              KVGrpc.getTxnMethod(), TransactionRequests.of(conditions, writes));
      return answer.getSucceeded()
          ? OptionalLong.of(answer.getHeader().getRevision())
          : OptionalLong.empty();
    } catch (EtcdCallException fault) {
      throw fault.failure();
    }
  }

  @Override
  public synchronized Watch watch(String prefix, Signal signal) throws Failure {
    if (closed) {
      throw ConnectionFactory.closedFailure();
    }
    PrefixWatch watch = new PrefixWatch(failover, prefix, signal, watches::remove);
    watches.add(watch);
    watch.start();
    return watch;
  }

  @Override
  public long grant(Duration time) throws Failure, InterruptedException {
    LeaseGrantRequest request =
        LeaseGrantRequest.newBuilder().setTTL(Math.ceilDiv(time.toMillis(), 1000)).build();
    try {
      // A lease whose answer was lost holds no key, and ends by itself.
      return failover.callIdempotent(LeaseGrpc.getLeaseGrantMethod(), request).getID();
    } catch (EtcdCallException fault) {
      throw fault.failure();
    }
  }

  @Override
  public boolean renew(long lease) throws Failure, InterruptedException {
    LeaseKeepAliveRequest request = LeaseKeepAliveRequest.newBuilder().setID(lease).build();
    try {
      // The method is a stream, which etcd ends after answering the only request.
      return failover.callIdempotent(LeaseGrpc.getLeaseKeepAliveMethod(), request).getTTL() > 0;
    } catch (EtcdCallException fault) {
      throw fault.failure();
    }
  }

  @Override
  public void revoke(long lease) throws Failure, InterruptedException {
    try {
      var _ =
          failover.callIdempotent(
              LeaseGrpc.getLeaseRevokeMethod(),
              LeaseRevokeRequest.newBuilder().setID(lease).build());
    } catch (EtcdCallException fault) {
      if (!fault.says("lease not found")) {
        throw fault.failure();
      }
    }
  }

  @Override
  public void setEndpoints(List<URI> endpoints) throws Failure {
    failover.setEndpoints(endpoints);
  }

  @Override
  public List<Member> members() throws Failure, InterruptedException {
    return members.list();
  }

  @Override
  public Added addLearner(List<URI> peerUrls) throws Failure, InterruptedException {
    return members.addLearner(peerUrls);
  }

  @Override
  public boolean promote(long member) throws Failure, InterruptedException {
    return members.promote(member);
  }

  @Override
  public void remove(long member) throws Failure, InterruptedException {
    members.remove(member);
  }

  @Override
  public void updatePeerUrls(long member, List<URI> peerUrls) throws Failure, InterruptedException {
    members.readdress(member, peerUrls);
  }

  @Override
  public void compact() throws Failure, InterruptedException {
    new KeyRangeReader(failover).compact();
  }

  @Override
  public void moveLeader(long member) throws Failure, InterruptedException {
    members.moveLeader(member);
  }

  @Override
  public Health health(URI endpoint) throws Failure, InterruptedException {
    return members.health(endpoint);
  }

  @Override
  public synchronized void close() {
    closed = true;
    watches.forEach(PrefixWatch::close);
    failover.close();
  }
}
