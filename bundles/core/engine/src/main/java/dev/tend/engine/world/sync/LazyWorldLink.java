package dev.tend.engine.world.sync;

import dev.tend.api.Failure;
import dev.tend.engine.WorldChoice;
import dev.tend.engine.world.WorldLink;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens the link to the World when it is first needed. Most graphs never need the local one. */
public final class LazyWorldLink {
  private final WorldLink.Opener opener;
  private final WorldLink.Options options;
  private volatile @Nullable WorldLink link;
  private volatile @Nullable String joined;
  private boolean closed;

  public LazyWorldLink(WorldLink.Opener opener, WorldLink.Options options) {
    this.opener = opener;
    this.options = options;
  }

  public static Path folderIn(Path prefix) {
    return prefix.resolve("world");
  }

  /** The Worlds other than the local one of which the prefix holds files. */
  public static List<String> sharedWorldsIn(Path prefix) {
    String[] names = folderIn(prefix).toFile().list();
    return Stream.of(names == null ? new String[0] : names)
        .filter(name -> !name.equals(WorldChoice.LOCAL.name()))
        .sorted()
        .toList();
  }

  public WorldChoice choice() {
    return options.choice();
  }

  boolean isShared() {
    return !options.choice().isLocal();
  }

  /** Whether this host may have left something in the World. */
  boolean mayHoldAnything() {
    return link != null || Files.exists(options.folder());
  }

  public String hostname() {
    return Objects.requireNonNullElse(joined, options.hostname());
  }

  public @Nullable WorldLink ifOpen() {
    return link;
  }

  public synchronized WorldLink link() throws Failure {
    WorldLink open = link;
    if (closed) {
      throw new Failure("Tend has stopped");
    }
    if (open == null) {
      open = opener.open(options);
      link = open;
      if (joined != null) {
        open.join(joined);
      }
      options.listener().run();
    }
    return open;
  }

  /** Only the first call counts. */
  synchronized void join(String hostname) throws Failure {
    if (joined == null) {
      joined = hostname;
      if (link != null) {
        link.join(hostname);
      }
    }
  }

  public synchronized void close() {
    closed = true;
    if (link != null) {
      link.close();
    }
  }
}
