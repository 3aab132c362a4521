package dev.tend.world.etcd;

import dev.tend.api.Failure;
import dev.tend.world.etcd.client.EtcdClient.Added;
import dev.tend.world.etcd.client.EtcdClient.Health;
import dev.tend.world.etcd.client.EtcdClient.Member;
import io.etcd.jetcd.api.ClusterGrpc;
import io.etcd.jetcd.api.MaintenanceGrpc;
import io.etcd.jetcd.api.MemberAddRequest;
import io.etcd.jetcd.api.MemberAddResponse;
import io.etcd.jetcd.api.MemberListRequest;
import io.etcd.jetcd.api.MemberPromoteRequest;
import io.etcd.jetcd.api.MemberRemoveRequest;
import io.etcd.jetcd.api.MemberUpdateRequest;
import io.etcd.jetcd.api.MoveLeaderRequest;
import io.etcd.jetcd.api.StatusRequest;
import io.etcd.jetcd.api.StatusResponse;
import java.net.URI;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The calls about the cluster itself. */
final class EtcdMembership {
  private static final Duration STATUS_LIMIT = Duration.ofSeconds(2);

  private final LeaderLossFailover failover;
  private final ConnectionFactory connections;

  /** Kept between questions, which come often, to spare each a handshake. */
  private final Map<URI, ServerConnection> idle = new ConcurrentHashMap<>();

  EtcdMembership(LeaderLossFailover failover, ConnectionFactory connections) {
    this.failover = failover;
    this.connections = connections;
  }

  List<Member> list() throws Failure, InterruptedException {
    try {
      return members(
          failover
              .callIdempotent(
                  ClusterGrpc.getMemberListMethod(), MemberListRequest.getDefaultInstance())
              .getMembersList());
    } catch (EtcdCallException fault) {
      throw fault.failure();
    }
  }

  Added addLearner(List<URI> peerUrls) throws Failure, InterruptedException {
    MemberAddRequest.Builder request = MemberAddRequest.newBuilder().setIsLearner(true);
    peerUrls.forEach(url -> request.addPeerURLs(url.toString()));
    try {
      MemberAddResponse answer =
          failover.callAtMostOnce(ClusterGrpc.getMemberAddMethod(), request.build());
      return new Added(member(answer.getMember()), members(answer.getMembersList()));
    } catch (EtcdCallException fault) {
      throw fault.failure();
    }
  }

  boolean promote(long member) throws Failure, InterruptedException {
    try {
      var _ =
          failover.callIdempotent(
              ClusterGrpc.getMemberPromoteMethod(),
              MemberPromoteRequest.newBuilder().setID(member).build());
      return true;
    } catch (EtcdCallException fault) {
      // The first is said of a learner that lags, the second of a member that votes already.
      if (fault.says("in sync with leader")) {
        return false;
      } else if (fault.says("can only promote a learner")) {
        return true;
      }
      throw fault.failure();
    }
  }

  void remove(long member) throws Failure, InterruptedException {
    try {
      var _ =
          failover.callIdempotent(
              ClusterGrpc.getMemberRemoveMethod(),
              MemberRemoveRequest.newBuilder().setID(member).build());
    } catch (EtcdCallException fault) {
      if (!fault.says("member not found")) {
        throw fault.failure();
      }
    }
  }

  void readdress(long member, List<URI> peerUrls) throws Failure, InterruptedException {
    MemberUpdateRequest.Builder request = MemberUpdateRequest.newBuilder().setID(member);
    peerUrls.forEach(url -> request.addPeerURLs(url.toString()));
    try {
      var _ = failover.callIdempotent(ClusterGrpc.getMemberUpdateMethod(), request.build());
    } catch (EtcdCallException fault) {
      throw fault.failure();
    }
  }

  /** Only the leader takes this request. */
  void moveLeader(long member) throws Failure, InterruptedException {
    ServerConnection connection = connections.open(leader());
    try {
      var _ =
          connection.callAtMostOnce(
              MaintenanceGrpc.getMoveLeaderMethod(),
              MoveLeaderRequest.newBuilder().setTargetID(member).build(),
              LeaderLossFailover.CALL_TIMEOUT);
    } catch (EtcdCallException fault) {
      throw fault.failure();
    } finally {
      connection.retire();
    }
  }

  private URI leader() throws Failure, InterruptedException {
    URI inUse = failover.connection().url();
    Health view = health(inUse);
    if (view.member() == view.leader()) {
      return inUse;
    }
    Set<URI> urls = new LinkedHashSet<>();
    list().stream()
        .filter(member -> member.id() == view.leader())
        .forEach(leader -> urls.addAll(leader.clientUrls()));
    Failure last = new Failure("the leader of etcd is not among its members' client URLs");
    for (URI url : urls) {
      try {
        // A loopback URL of another host leads to some other server.
        if (health(url).member() == view.leader()) {
          return url;
        }
      } catch (Failure e) {
        last = e;
      }
    }
    throw last;
  }

  Health health(URI url) throws Failure, InterruptedException {
    ServerConnection connection = idle.remove(url);
    if (connection == null) {
      connection = connections.open(url);
    }
    ServerConnection spare = connection;
    try {
      StatusResponse status =
          connection.callWithoutLeader(
              MaintenanceGrpc.getStatusMethod(), StatusRequest.getDefaultInstance(), STATUS_LIMIT);
      spare = idle.put(url, connection);
      return new Health(
          status.getHeader().getClusterId(),
          status.getHeader().getMemberId(),
          status.getLeader(),
          status.getRaftIndex(),
          status.getIsLearner(),
          status.getVersion(),
          List.copyOf(status.getErrorsList()));
    } catch (EtcdCallException fault) {
      throw fault.failure();
    } finally {
      if (spare != null) {
        spare.retire();
      }
    }
  }

  private static List<Member> members(List<io.etcd.jetcd.api.Member> members) {
    return members.stream().map(EtcdMembership::member).toList();
  }

  private static Member member(io.etcd.jetcd.api.Member member) {
    return new Member(
        member.getID(),
        member.getName(),
        member.getPeerURLsList().stream().map(URI::create).toList(),
        member.getClientURLsList().stream().map(URI::create).toList(),
        member.getIsLearner());
  }
}
