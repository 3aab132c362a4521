package dev.tend.api.kind;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.machine.Machine;
import dev.tend.api.machine.Status;
import dev.tend.api.world.World;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** What the engine offers to one check, and to the action that the check returns. */
@ProviderType
public interface Context {
  ResourceId id();

  /** Why this check runs. A retry keeps its cause. */
  Cause cause();

  Machine machine();

  Log log();

  /**
   * The session of one of the resource's {@linkplain Resource#providers providers}. Do not close
   * it.
   */
  <T extends Provider.Session> T use(Provider<T> provider) throws Failure, InterruptedException;

  /** Empty unless the check is made for a plan. */
  Optional<Planning> planning();

  /**
   * Whether the resource is undone when it leaves the graph. If not, spare the cost of describing
   * that.
   */
  boolean isUndoable();

  /** Waits, soon after Tend has started, until the World has answered or has taken too long. */
  World world() throws Failure, InterruptedException;

  /**
   * Whether a resource of the running graph owns or touches the UID. A resource that asks is
   * checked again when the graph changes. While a kind is missing, nobody can tell what its
   * resources own, so the answer is always yes; it is also yes for Tend's own state.
   */
  boolean declares(Uid uid);

  /** False while {@link #declares} says yes to everything. Asking has the same effect as there. */
  boolean knowsWholeGraph();

  /**
   * When a thing that this resource's fields do not name may be deleted. Ask about each such thing,
   * in the check and in an action that looks again. Only a resource that {@linkplain Uids#purges
   * says where it purges} gets the quiet time and the limit on removals.
   */
  Deletion whenToDelete(Uid uid);

  /**
   * Says all that a mirror's source holds now, each entry under the UID of its copy. Call it once,
   * after the calls of {@link #whenToDelete}. Deleting the copy of an entry that the source held
   * earlier is a removal, which also waits until the source is quiet.
   */
  void sourceHolds(Map<Uid, Status> entries);

  /** Where this resource may keep state, under the prefix. The folder may not exist yet. */
  Path privateFolder();

  /** Makes {@link #privateFolder} with mode 0700, if it is missing. For actions only. */
  Path makePrivateFolder() throws IOException;

  /**
   * Sets a declared {@link Output}. What a check publishes counts if it finds the resource in
   * order. What a successful action publishes replaces all earlier outputs.
   */
  void publish(String output, Bytes value);

  /**
   * The value that an earlier check or action of this resource published. That of an earlier
   * process is there only if another resource refers to it.
   */
  Optional<Bytes> published(String output);

  /** Masks this resource's secrets in text that leaves Tend by another way than {@link #log}. */
  String mask(String text);

  /**
   * Whether the text includes a value of this resource that a secret went into. In an undo, the
   * secrets that any resource has put into this one's files count too.
   */
  default boolean holdsSecret(String text) {
    return !mask(text).equals(text);
  }

  /** Whether a resource has put a secret into this file, so that a copy of it holds one too. */
  default boolean holdsSecret(Path file) {
    return false;
  }

  /**
   * Whether the resource that owns the UID in the running graph sets this field. A resource that
   * asks is checked again when the graph changes.
   */
  default boolean ownerSets(Uid uid, String field) {
    return false;
  }
}
