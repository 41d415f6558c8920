/** Read-only filters from the files of Guava, Spark and DCSO bloom. Start at {@link ForeignFilters}. */
package io.bloomline.interop;
