package dev.tend.world.cluster;

import dev.tend.api.world.StoreContext;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Fills in the flags that a command leaves out from those with which its prefix last connected. */
final class RememberedFlags {
  /** This option is set if the command names no World, and so uses the remembered one. */
  static final String NO_FLAGS = "remembered";

  private static final List<String> URL_FLAGS =
      List.of(ClusterConfig.SEEDS, ClusterConfig.CLIENT_URLS, ClusterConfig.SERVER_URLS);

  private RememberedFlags() {}

  static Map<String, String> complete(StoreContext context, ClusterStateFile stateFile) {
    Map<String, String> given = context.options();
    if (ClusterDirectory.isAdHoc(context)) {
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
    // Repeating the other flags without --allow-plaintext is how a user turns TLS on.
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

  /**
   * The remembered credentials do not apply to new seeds, which may be another cluster's, or to
   * http:// URLs.
   */
  private static boolean keepsCredentials(Map<String, String> given, ClusterStateFile stateFile) {
    List<URI> seeds = UrlLists.split(given.getOrDefault(ClusterConfig.SEEDS, ""));
    return !given.containsKey(TransportSecurity.ALLOW_PLAINTEXT)
        && (seeds.isEmpty() || UrlLists.same(seeds, stateFile.seeds()))
        && URL_FLAGS.stream().noneMatch(flag -> given.getOrDefault(flag, "").contains("http://"));
  }

  /**
   * Adds this host's own URLs if they are not remembered, since a member's data must be served. The
   * list of members has its client URLs, and by convention the peer port is the next one.
   */
  private static Map<String, String> withUrlsOfOwnServer(
      Map<String, String> remembered, StoreContext context, ClusterStateFile stateFile) {
    Map<String, String> all = new HashMap<>(remembered);
    for (ClusterMember member : stateFile.members()) {
      if (member.id() == stateFile.memberId()
          && !member.clientUrls().isEmpty()
          && ClusterDirectory.of(context).holdsMember()) {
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
