package dev.tend.api.kind;

import org.osgi.annotation.versioning.ProviderType;

/**
 * What a check can know when it is made for a plan, in which no earlier change has happened yet.
 */
@ProviderType
public interface Planning {
  /** Whether a resource before this one would change. */
  boolean followsChange();

  /**
   * Whether a resource that has been checked would change this thing or, for a path, one below it.
   */
  boolean changes(Uid uid);

  /** Whether the user has asked for diffs of content that other users cannot read. */
  boolean showsPrivateContent();
}
