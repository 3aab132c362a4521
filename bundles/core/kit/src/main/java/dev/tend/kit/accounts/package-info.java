/** What the kinds {@code user} and {@code group} share: the account files and the shadow tools. */
@Export
@Version("1.0.0")
@NullMarked
package dev.tend.kit.accounts;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
