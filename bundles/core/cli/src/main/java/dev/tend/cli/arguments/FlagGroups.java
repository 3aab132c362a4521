package dev.tend.cli.arguments;

import java.util.ArrayList;
import java.util.List;

/** The flags that several commands share, each group in the order of the help. */
public final class FlagGroups {
  /** Every command accepts these, even to no effect, so that a script can give them to any. */
  static final List<Flag> ALWAYS_ACCEPTED =
      List.of(
          Flag.PREFIX,
          Flag.DEPLOY_DIR,
          Flag.HOSTNAME,
          Flag.NOOP,
          Flag.JSON,
          Flag.VERBOSE,
          Flag.HELP);

  static final List<Flag> OUTPUT = List.of(Flag.JSON, Flag.LOG_FORMAT, Flag.VERBOSE);
  static final List<Flag> READ_GRAPH =
      List.of(Flag.CODE, Flag.GAPI, Flag.VAR, Flag.VARS_FILE, Flag.HOSTNAME, Flag.DEPLOY_DIR);
  static final List<Flag> EXAMINE_GRAPH =
      List.of(
          Flag.CODE,
          Flag.GAPI,
          Flag.VAR,
          Flag.VARS_FILE,
          Flag.FACTS,
          Flag.HOSTNAME,
          Flag.DEPLOY_DIR);
  static final List<Flag> HOLD_PREFIX =
      List.of(
          Flag.PREFIX,
          Flag.TMP_PREFIX,
          Flag.ALLOW_TMP_PREFIX,
          Flag.NOOP,
          Flag.SEMA,
          Flag.ADOPT,
          Flag.MAX_REMOVALS);
  static final List<Flag> APPLY_GRAPH =
      List.of(
          Flag.MAX_RUNTIME,
          Flag.GRAPHVIZ,
          Flag.GRAPHVIZ_FILTER,
          Flag.NO_PGP,
          Flag.PGP_KEY_PATH,
          Flag.PGP_IDENTITY,
          Flag.DETAILED_EXITCODES);

  private static final List<Flag> ETCD_CLIENT =
      List.of(Flag.SEEDS, Flag.CREDENTIALS, Flag.ALLOW_PLAINTEXT);
  private static final List<Flag> ETCD_SERVER =
      List.of(
          Flag.CLIENT_URLS,
          Flag.SERVER_URLS,
          Flag.NO_SERVER,
          Flag.IDEAL_CLUSTER_SIZE,
          Flag.ETCD_BINARY);

  /** Each of these implies the World {@code etcd}. */
  public static final List<Flag> ETCD = join(ETCD_CLIENT, ETCD_SERVER);

  /** For a command that only reads or writes a World. */
  public static final List<Flag> REACH_WORLD = join(List.of(Flag.WORLD), ETCD_CLIENT);

  /** For a host that takes part in a World. */
  public static final List<Flag> JOIN_WORLD =
      join(List.of(Flag.WORLD), ETCD, List.of(Flag.HOST_TTL));

  /** These are refused without {@code --remote}. */
  public static final List<Flag> NEED_REMOTE =
      List.of(
          Flag.SSH_CONFIG,
          Flag.SUDO,
          Flag.REMOTE_PREFIX,
          Flag.LIMIT,
          Flag.BATCH,
          Flag.MAX_FAILURES);

  static final List<Flag> REACH_HOSTS =
      join(
          List.of(Flag.HERE, Flag.REMOTE),
          NEED_REMOTE,
          List.of(
              Flag.CCONNS,
              Flag.SSH_PRIV_ID_RSA,
              Flag.ALLOW_INTERACTIVE,
              Flag.NO_CACHING,
              Flag.DEPTH));

  private FlagGroups() {}

  @SafeVarargs
  public static List<Flag> join(List<Flag>... groups) {
    List<Flag> all = new ArrayList<>();
    for (List<Flag> group : groups) {
      all.addAll(group);
    }
    return List.copyOf(all);
  }
}
