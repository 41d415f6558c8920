/** Builds filters on a Spark cluster, and looks up columns in them. */
@NullMarked
package io.bloomline.spark;

import org.jspecify.annotations.NullMarked;
