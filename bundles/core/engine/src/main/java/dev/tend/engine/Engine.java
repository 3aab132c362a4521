package dev.tend.engine;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Value;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** One pipeline from a GAPI to the machine, which callers stop at different points. */
@ProviderType
public interface Engine {
  /** The installed kinds, by name. */
  List<KindReference> kinds();

  /** The names of the installed GAPIs, sorted. */
  List<String> gapis();

  /** Loads and compiles a graph without looking at the machine. A missing kind is an error. */
  Outline compile(Input input, Observer observer)
      throws InvalidGraphException, InterruptedException;

  /**
   * Takes the prefix and gets ready to apply a graph.
   *
   * @throws Failure if the prefix cannot be used, or another Tend holds it
   */
  Run prepare(Input input, Settings settings, Observer observer) throws Failure;

  /**
   * Finds out what one pass would do. It writes nothing and does not take the prefix, so it works
   * beside a run. The observer hears of each check.
   */
  Plan plan(Input input, Settings settings, Observer observer)
      throws InvalidGraphException, Failure, InterruptedException;

  /**
   * Like {@link #prepare}, for one pass that does what a {@linkplain Plan#save saved plan} shows
   * and nothing else. If the machine or the ledger has moved, executing it throws and changes
   * nothing.
   */
  Run prepareSaved(Value.Mapping plan, Settings settings, Observer observer)
      throws InvalidGraphException, Failure, InterruptedException;
}
