package dev.tend.engine;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Change;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.osgi.annotation.versioning.ProviderType;

/** What applying a graph would do now. */
@ProviderType
public interface Plan {
  /**
   * One resource. A removal may have the same id as a resource that stays.
   *
   * @param withheld whether its own noop or a pause would keep its change from being made
   */
  record Entry(Outcome outcome, boolean withheld) {}

  /** What a node of the execution graph does. */
  enum Work {
    /** It checks a resource, and makes its change or its removal. */
    APPLY,
    /** It gives the outputs of an unchanged resource. */
    PRIOR_STATE,
    /** It only passes order on, in place of resources that are left out. */
    WAIT,
    OPEN,
    CLOSE
  }

  /**
   * A node of the execution graph.
   *
   * @param entry the index of its resource among the entries, if it has one
   * @param after the indexes of the nodes that it waits for, which are all lower than its own
   */
  record Operation(Work work, String label, OptionalInt entry, List<Integer> after) {}

  /**
   * Every resource, in an order in which they could be applied. {@link #status} has the same order.
   */
  List<Entry> entries();

  /** A change to what this host exports. */
  record Export(ResourceId id, Change.Verb verb) {}

  List<Export> exports();

  List<Operation> operations();

  /** The execution graph in Graphviz's language. */
  String dot();

  /**
   * The end of the pass that looked. It has not succeeded if a check failed or removals are held.
   */
  Status status();

  /** Why its removals need approval, if they do. */
  Optional<String> needsApproval();

  /**
   * All that {@link Engine#prepareSaved} needs, as text, lists and maps, with no secret.
   *
   * @throws Failure if the pass has not succeeded, so that the plan does not show all that would
   *     happen
   */
  Value.Mapping save() throws Failure;
}
