/** What runs on the driver and the executors. Not API: it changes without notice. */
package io.bloomline.spark.internal;
