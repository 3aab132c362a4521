package dev.tend.world.cluster;

import dev.tend.api.world.StoreContext;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Fills in the flags that a command leaves out from those with which its prefix last connected. */
final class RememberedFlags {
  /** The option that says that the command named no World, and has the one that is remembered. */
  static final String NO_FLAGS = "remembered";

  private static final List<String> URL_FLAGS =
      List.of(Setup.SEEDS, Setup.CLIENT_URLS, Setup.SERVER_URLS);

  private RememberedFlags() {}

  static Map<String, String> complete(StoreContext context, Memory memory) {
    Map<String, String> given = context.options();
    if (context instanceof AdHoc) {
      return given;
    }
    boolean visitor = context.role() == StoreContext.Role.VISITOR;
    boolean namesUrls =
        visitor ? given.containsKey(Setup.SEEDS) : URL_FLAGS.stream().anyMatch(given::containsKey);
    Map<String, String> remembered = withUrlsOfOwnServer(memory.options(), context, memory);
    Map<String, String> options = new HashMap<>(given);
    if (keepsCredentials(given, memory)) {
      recall(Security.CREDENTIALS, remembered, options);
    }
    // Someone who repeats the other flags without this one means to close the server.
    if (given.containsKey(NO_FLAGS) || (visitor && !namesUrls)) {
      recall(Security.ALLOW_PLAINTEXT, remembered, options);
    }
    if (!namesUrls) {
      recall(Setup.ETCD_BINARY, remembered, options);
      String scheme = Security.Mode.of(options).scheme();
      for (String flag : URL_FLAGS) {
        String urls = remembered.get(flag);
        if (urls != null) {
          options.putIfAbsent(flag, Urls.join(Urls.withScheme(scheme, Urls.split(urls))));
        }
      }
    }
    return options;
  }

  private static void recall(String flag, Map<String, String> from, Map<String, String> to) {
    String value = from.get(flag);
    if (value != null) {
      to.putIfAbsent(flag, value);
    }
  }

  /** Other seeds may be another cluster's, and http:// is never written with credentials. */
  private static boolean keepsCredentials(Map<String, String> given, Memory memory) {
    List<URI> seeds = Urls.split(given.getOrDefault(Setup.SEEDS, ""));
    return !given.containsKey(Security.ALLOW_PLAINTEXT)
        && (seeds.isEmpty() || Urls.same(seeds, memory.seeds()))
        && URL_FLAGS.stream().noneMatch(flag -> given.getOrDefault(flag, "").contains("http://"));
  }

  /**
   * A member's data must be served even if its URLs are not among the remembered flags. The list of
   * members has its client URLs, and by custom the port for peers is the next one.
   */
  private static Map<String, String> withUrlsOfOwnServer(
      Map<String, String> remembered, StoreContext context, Memory memory) {
    Map<String, String> all = new HashMap<>(remembered);
    for (Seat seat : memory.seats()) {
      if (seat.id() == memory.member()
          && !seat.clientUrls().isEmpty()
          && new DataFolder(context.folder()).holdsMember()) {
        URI last = seat.clientUrls().getLast();
        all.putIfAbsent(Setup.CLIENT_URLS, Urls.join(seat.clientUrls()));
        all.putIfAbsent(
            Setup.SERVER_URLS,
            last.getScheme() + "://" + last.getHost() + ":" + (last.getPort() + 1));
      }
    }
    return all;
  }
}
