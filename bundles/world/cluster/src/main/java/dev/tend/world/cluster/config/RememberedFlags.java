package dev.tend.world.cluster.config;

import dev.tend.api.world.StoreContext;
import dev.tend.world.cluster.format.UrlLists;
import dev.tend.world.cluster.membership.ClusterMember;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Fills in the flags that a command leaves out from those with which its prefix last connected. */
public final class RememberedFlags {
  /** The option that says that the command named no World, and has the one that is remembered. */
  public static final String NO_FLAGS = "remembered";

  private static final List<String> URL_FLAGS =
      List.of(ClusterConfig.SEEDS, ClusterConfig.CLIENT_URLS, ClusterConfig.SERVER_URLS);

  private RememberedFlags() {}

  static Map<String, String> complete(StoreContext context, ClusterStateFile stateFile) {
    Map<String, String> given = context.options();
    if (context instanceof AdHoc) {
      return given;
    }
    boolean visitor = context.role() == StoreContext.Role.VISITOR;
    boolean namesUrls =
        visitor
            ? given.containsKey(ClusterConfig.SEEDS)
            : URL_FLAGS.stream().anyMatch(given::containsKey);
    Map<String, String> remembered = withUrlsOfOwnServer(stateFile.options(), context, stateFile);
    Map<String, String> options = new HashMap<>(given);
    if (keepsCredentials(given, stateFile)) {
      copyIfMissing(TransportSecurity.CREDENTIALS, remembered, options);
    }
    // Someone who repeats the other flags without this one means to close the server.
    if (given.containsKey(NO_FLAGS) || (visitor && !namesUrls)) {
      copyIfMissing(TransportSecurity.ALLOW_PLAINTEXT, remembered, options);
    }
    if (!namesUrls) {
      copyIfMissing(ClusterConfig.ETCD_BINARY, remembered, options);
      String scheme = TransportSecurity.Mode.of(options).scheme();
      for (String flag : URL_FLAGS) {
        String urls = remembered.get(flag);
        if (urls != null) {
          options.putIfAbsent(
              flag, UrlLists.join(UrlLists.withScheme(scheme, UrlLists.split(urls))));
        }
      }
    }
    return options;
  }

  private static void copyIfMissing(String flag, Map<String, String> from, Map<String, String> to) {
    String value = from.get(flag);
    if (value != null) {
      to.putIfAbsent(flag, value);
    }
  }

  /** Other seeds may be another cluster's, and http:// is never written with credentials. */
  private static boolean keepsCredentials(Map<String, String> given, ClusterStateFile stateFile) {
    List<URI> seeds = UrlLists.split(given.getOrDefault(ClusterConfig.SEEDS, ""));
    return !given.containsKey(TransportSecurity.ALLOW_PLAINTEXT)
        && (seeds.isEmpty() || UrlLists.same(seeds, stateFile.seeds()))
        && URL_FLAGS.stream().noneMatch(flag -> given.getOrDefault(flag, "").contains("http://"));
  }

  /**
   * A member's data must be served even if its URLs are not among the remembered flags. The list of
   * members has its client URLs, and by custom the port for peers is the next one.
   */
  private static Map<String, String> withUrlsOfOwnServer(
      Map<String, String> remembered, StoreContext context, ClusterStateFile stateFile) {
    Map<String, String> all = new HashMap<>(remembered);
    for (ClusterMember member : stateFile.members()) {
      if (member.id() == stateFile.memberId()
          && !member.clientUrls().isEmpty()
          && new ClusterDirectory(context.folder()).holdsMember()) {
        URI last = member.clientUrls().getLast();
        all.putIfAbsent(ClusterConfig.CLIENT_URLS, UrlLists.join(member.clientUrls()));
        all.putIfAbsent(
            ClusterConfig.SERVER_URLS,
            last.getScheme() + "://" + last.getHost() + ":" + (last.getPort() + 1));
      }
    }
    return all;
  }
}
