package dev.tend.api.kind;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a resource owns, touches and needs. Auto-edges follow from these. Immutable. */
public final class Uids {
  public static final Uids NONE =
      new Uids(List.of(), List.of(), List.of(), List.of(), false, null, Recheck.NEVER);

  private final List<Uid> owned;
  private final List<Uid> touched;
  private final List<Uid> edited;
  private final List<Uid> needed;
  private final boolean absent;
  private final @Nullable Purge purge;
  private final Recheck recheck;

  private Uids(
      List<Uid> owned,
      List<Uid> touched,
      List<Uid> edited,
      List<Uid> needed,
      boolean absent,
      @Nullable Purge purge,
      Recheck recheck) {
    this.owned = owned;
    this.touched = touched;
    this.edited = edited;
    this.needed = needed;
    this.absent = absent;
    this.purge = purge;
    this.recheck = recheck;
  }

  /** Owns the path and needs its folder. */
  public static Uids ownsPath(Path path) {
    Uid uid = Uid.path(path);
    Uid folder = uid.parent().orElse(null);
    return new Uids(
        List.of(uid),
        List.of(),
        List.of(),
        folder == null ? List.of() : List.of(folder),
        false,
        null,
        Recheck.NEVER);
  }

  /** Claims the thing alone: a graph in which two resources own it is refused. */
  public Uids owns(Uid uid) {
    return new Uids(plus(owned, uid), touched, edited, needed, absent, purge, recheck);
  }

  /** Shares the thing: resources that touch it take turns, and come after its owner. */
  public Uids touches(Uid uid) {
    return new Uids(owned, plus(touched, uid), edited, needed, absent, purge, recheck);
  }

  /**
   * Like {@link #touches}, but resources that all edit the thing run at the same time, so that
   * their changes can form a {@link Batch}. They must keep their actions apart themselves.
   */
  public Uids edits(Uid uid) {
    return new Uids(owned, plus(touched, uid), plus(edited, uid), needed, absent, purge, recheck);
  }

  /** Comes after the thing's owner; for a path that has none, after its nearest folder's. */
  public Uids needs(Uid uid) {
    return new Uids(owned, touched, edited, plus(needed, uid), absent, purge, recheck);
  }

  /** Says that the resource removes its thing. Auto-edges between two such resources reverse. */
  public Uids absent() {
    return new Uids(owned, touched, edited, needed, true, purge, recheck);
  }

  /**
   * Says that the resource deletes things there which the graph does not name. Deleting one that an
   * earlier graph declared is then a removal, which waits for the quiet time and may need approval.
   */
  public Uids purges(Purge where) {
    return new Uids(owned, touched, edited, needed, absent, where, recheck);
  }

  public Optional<Purge> purge() {
    return Optional.ofNullable(purge);
  }

  /** Says after which changes a single pass checks the resource again. By default it never does. */
  public Uids rechecked(Recheck when) {
    return new Uids(owned, touched, edited, needed, absent, purge, when);
  }

  public Recheck recheck() {
    return recheck;
  }

  public List<Uid> owned() {
    return owned;
  }

  public List<Uid> touched() {
    return touched;
  }

  /** Those of {@link #touched} that it {@link #edits}. */
  public List<Uid> edited() {
    return edited;
  }

  public List<Uid> needed() {
    return needed;
  }

  public boolean isAbsent() {
    return absent;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Uids that
        && owned.equals(that.owned)
        && touched.equals(that.touched)
        && edited.equals(that.edited)
        && needed.equals(that.needed)
        && absent == that.absent
        && Objects.equals(purge, that.purge)
        && recheck == that.recheck;
  }

  @Override
  public int hashCode() {
    return Objects.hash(owned, touched, edited, needed, absent, purge, recheck);
  }

  private static List<Uid> plus(List<Uid> uids, Uid uid) {
    List<Uid> more = new ArrayList<>(uids);
    more.add(uid);
    return List.copyOf(more);
  }
}
