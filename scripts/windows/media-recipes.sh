# shellcheck shell=bash disable=SC2034,SC2154
# The libraries for users' volumes, videos and pictures. docs/building-for-windows.md lists what they leave out.

volume_libraries=(bzip2 libisal nifticlib teem)
video_libraries=(x264 x265 dav1d libvpx opus ffmpeg)
picture_libraries=(libffi glib2.0+gio expat libjpeg-turbo libwebp libzstd xz-utils tiff lcms2 libexif libimagequant cgif
  openjpeg2 openexr brotli highway jpeg-xl libde265 libheif vips)
media_libraries=("${volume_libraries[@]}" "${video_libraries[@]}" "${picture_libraries[@]}")

# GCC for Windows puts AVX registers on the stack without aligning it, so such moves must not need alignment.
allow_unaligned_stack() {
  CFLAGS+=" -Wa,-muse-unaligned-vector-move"
  CXXFLAGS+=" -Wa,-muse-unaligned-vector-move"
}

recipe_bzip2() {
  with_compiler bz2 {blocksort,bzlib,compress,crctable,decompress,huffman,randtable}.c
  install -m 644 bzlib.h "$prefix/include"
}

recipe_libisal() {
  make -f Makefile.unx lib arch=mingw host_cpu=x86_64 units=igzip "CC=$CC" AS=nasm DEBUG=
  install -m 644 bin/isa-l.a "$prefix/lib/libisal.a"
  install -D -m 644 -t "$prefix/include/isa-l" include/{crc,igzip_lib,types}.h
}

recipe_nifticlib() {
  CFLAGS+=" -Inifti2 -Iznzlib"
  with_compiler nifti2 nifti2/nifti2_io.c znzlib/znzlib.c
  install -D -m 644 -t "$prefix/include/nifti" nifti2/nifti{1,2,2_io,2_io_version}.h znzlib/*.h
}

# Only NRRD's part of Teem.
recipe_teem() {
  install -D -m 644 -t "$prefix/include/teem" src/{air/air,biff/biff,hest/hest,nrrd/nrrd{,Defines,Enums,Macros}}.h
  touch "$prefix/include/teem/airExistsConf.h"
  sed -i '1i #define TEEM_STATIC 1' "$prefix/include/teem/air.h"
  CFLAGS+=" -Iinclude -DTEEM_STATIC=1 -DTEEM_NON_CMAKE -DTEEM_DIO=0 -DTEEM_QNANHIBIT=1"
  with_compiler teem src/{air,biff,hest,nrrd}/*.c
}

recipe_x264() {
  ./configure "--host=$host" "--cross-prefix=$host-" "--prefix=$prefix" --enable-static --disable-{cli,opencl}
  make install-lib-static
}

# Each depth is a library of its own, which the one for 8 bits calls. Their assembly code is left out to shorten
# the build, since only HDR, deep video and HEIC are written with it.
recipe_x265() {
  local bits options=(-S source -DENABLE_{SHARED,CLI,ASSEMBLY,LIBNUMA}'=OFF')
  # Wine has no NUMA, and each thread would say so whatever the level of logging.
  sed -i 's/x265_log(NULL, X265_LOG_ERROR, \("unable to set thread affinity\)/(void)(\1/' source/common/threadpool.cpp
  for bits in 10 12; do
    with_cmake "${options[@]}" -DHIGH_BIT_DEPTH=ON -DEXPORT_C_API=OFF "-DMAIN12=$((bits == 12))"
    mv "$prefix"/lib/libx265{,_"$bits"}.a
    rm -r cross
  done
  with_cmake "${options[@]}" '-DEXTRA_LIB=x265_10;x265_12' -DLINKED_{10,12}BIT=ON
  describe_to_pkg_config x265 "$(upstream_version)" "-lx265 -lx265_10 -lx265_12 -lstdc++"
}

recipe_dav1d() { with_meson -Denable_{tools,tests}=false; }

recipe_libvpx() {
  allow_unaligned_stack
  CROSS=$host- LD=$CC ./configure --target=x86_64-win64-gcc "--prefix=$prefix" --as=nasm --enable-vp9-highbitdepth \
    --enable-realtime-only --disable-{examples,tools,docs,unit-tests,vp8-encoder,avx512,webm-io,libyuv}
  make install
}

recipe_opus() {
  with_configure --disable-{doc,extra-programs,stack-protector,intrinsics,rtcd} CPPFLAGS=-D_FORTIFY_SOURCE=0
  make install
}

recipe_ffmpeg() {
  local video=h264,hevc,vp8,vp9,libvpx_vp8,libvpx_vp9,libdav1d,mpeg1video,mpeg2video,mpeg4,h263,flv,vp6f,theora
  video+=,msmpeg4v2,msmpeg4v3,wmv1,wmv2,wmv3,vc1,mjpeg,dvvideo,prores,dnxhd,cfhd
  video+=,ffv1,huffyuv,ffvhuff,utvideo,magicyuv,qtrle,png,bmp,rawvideo,v210
  local sound='aac,aac_latm,ac3,eac3,dca,truehd,mp2float,mp3float,vorbis,opus,flac,alac,wavpack,wmav1,wmav2,wmapro'
  sound+=',amrnb,amrwb,pcm_*,adpcm_ms,adpcm_ima_wav,adpcm_ima_qt'
  # app/media/video/formats_ffmpeg.cpp chooses among the encoders and muxers, and demuxer_ffmpeg.cpp the demuxers.
  ./configure "--prefix=$prefix" --target-os=mingw32 --arch=x86_64 "--cross-prefix=$host-" "--cc=$CC" \
    --pkg-config=pkg-config --pkg-config-flags=--static --optflags=-O2 --enable-gpl \
    --disable-{autodetect,everything,programs,doc,debug,network,avdevice,avfilter,postproc,avx512,avx512icl} \
    --enable-{w32threads,zlib,libx264,libx265,libvpx,libdav1d,libopus} --enable-protocol=file \
    "--enable-decoder=$video,$sound,ass,ssa,movtext,subrip,text,webvtt" \
    --enable-encoder=libx264,libx264rgb,libx265,libvpx_vp9,prores_ks,ffv1,png,mpeg4 \
    --enable-encoder=aac,ac3,alac,flac,wavpack,libopus,pcm_s16le,pcm_s24le,ass,movtext,webvtt \
    --enable-demuxer=mov,matroska,avi,mpegts,mpegps,flv,asf,ogg,nut,mxf,dv,ivf,yuv4mpegpipe \
    --enable-demuxer=h264,hevc,m4v,mpegvideo,mjpeg,mpjpeg,wav,w64,aiff,caf,au,mp3,aac,ac3,eac3,dts,flac,wv,ape,amr \
    --enable-muxer=mp4,mov,matroska,webm,avi,mpegts \
    --enable-parser=h264,hevc,vp3,vp8,vp9,av1,mpegvideo,mpeg4video,h263,vc1,mjpeg,dnxhd,png \
    --enable-parser=aac,aac_latm,ac3,dca,mlp,mpegaudio,vorbis,opus,flac,dvbsub,dvdsub \
    --enable-bsf=extract_extradata
  make install
}

recipe_libffi() {
  with_configure --disable-{docs,multi-os-directory}
  make install
}

# libvips must link GIO, but clscope never reaches it, so it is compiled for build speed.
recipe_glib2.0+gio() {
  sed -i "s/^gio_c_args = \[/&'-O0',/" gio/meson.build
  build_glib
}

recipe_expat() {
  cd expat || return
  # Debian's security patches need the value that only its own way of building defines.
  sed -i 's/^#cmakedefine XML_DTD$/& 1/' expat_config.h.cmake
  with_cmake -DEXPAT_BUILD_{TOOLS,EXAMPLES,TESTS,DOCS}=OFF -DEXPAT_SHARED_LIBS=OFF
}

recipe_libjpeg-turbo() {
  with_cmake -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF -DREQUIRE_SIMD=ON
}

recipe_libwebp() {
  with_cmake -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,WEBPMUX,EXTRAS}=OFF
}

recipe_libzstd() {
  CFLAGS+=" -DZSTD_DISABLE_ASM"
  with_compiler zstd lib/{common,compress,decompress}/*.c
  install -m 644 lib/zstd{,_errors}.h "$prefix/include"
}

recipe_xz-utils() {
  with_configure --disable-{nls,threads}
  make -C src/liblzma install
  sed -i '1i #define LZMA_API_STATIC' "$prefix/include/lzma.h"
}

recipe_tiff() {
  with_cmake -Dtiff-{tools,tests,contrib,docs}=OFF -Dcxx=OFF -DCMAKE_REQUIRE_FIND_PACKAGE_{JPEG,WebP,ZSTD}=ON
  describe_to_pkg_config libtiff-4 "$(upstream_version)" "-ltiff -lwebp -lzstd -llzma -ljpeg -lz"
}

recipe_lcms2() {
  CFLAGS+=" -Iinclude"
  with_compiler lcms2 src/*.c
  install -m 644 include/*.h "$prefix/include"
  describe_to_pkg_config lcms2 "$(upstream_version)" -llcms2
}

recipe_libexif() {
  touch config.h
  echo '#include <stdint.h>' >libexif/_stdint.h
  CFLAGS+=' -I. -DGETTEXT_PACKAGE=\"libexif\"'
  with_compiler exif libexif/*.c libexif/*/*.c
  install -D -m 644 -t "$prefix/include/libexif" libexif/*.h
  describe_to_pkg_config libexif "$(upstream_version)" -lexif
}

recipe_libimagequant() {
  CFLAGS+=" -DNDEBUG"
  with_compiler imagequant {blur,kmeans,libimagequant,mediancut,mempool,nearest,pam}.c
  install -m 644 libimagequant.h "$prefix/include"
  describe_to_pkg_config imagequant "$(upstream_version)" -limagequant
}

recipe_cgif() { with_meson -Dtests=false; }
recipe_openjpeg2() { with_cmake -DBUILD_CODEC=OFF -DBUILD_PKGCONFIG_FILES=ON; }

# Without its Core and Util libraries, which clscope does not use.
recipe_openexr() {
  sed -i -E '/add_subdirectory\( *OpenEXR(Core|Util) *\)/d' src/lib/CMakeLists.txt
  with_cmake -DOPENEXR_{BUILD_TOOLS,INSTALL_TOOLS,INSTALL_EXAMPLES,INSTALL_PKG_CONFIG}=OFF
  describe_to_pkg_config OpenEXR "$(upstream_version)" "$(echo -l{OpenEXR,IlmThread,Iex,Imath}-3_1) -lz" \
    "-I$prefix/include/OpenEXR -I$prefix/include/Imath"
}

recipe_brotli() {
  local part
  CFLAGS+=" -Ic/include"
  cp -r c/include/brotli "$prefix/include"
  for part in common dec enc; do
    with_compiler "brotli$part" "c/$part"/*.c
    describe_to_pkg_config "libbrotli$part" "$(upstream_version)" "-lbrotli$part -lbrotlicommon"
  done
}

recipe_highway() { with_cmake -DHWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF; }

recipe_jpeg-xl() {
  # Each further instruction set compiles most of the library again. This leaves SSE4 and plain C++.
  CXXFLAGS+=" -DHWY_DISABLED_TARGETS=\"(HWY_AVX3_DL|HWY_AVX3|HWY_AVX2|HWY_SSSE3)\""
  with_cmake -DJPEGXL_FORCE_SYSTEM_{BROTLI,HWY,LCMS2}=ON -DJPEGXL_BUNDLE_LIBPNG=OFF \
    -DJPEGXL_ENABLE_{TOOLS,DOXYGEN,MANPAGES,BENCHMARK,EXAMPLES,JNI,SJPEG,OPENEXR,SKCMS,TCMALLOC,TRANSCODE_JPEG}=OFF
  describe_to_pkg_config libjxl "$(upstream_version)" \
    "-ljxl -lhwy -lbrotlienc -lbrotlidec -lbrotlicommon -llcms2" -DJXL_STATIC_DEFINE
  describe_to_pkg_config libjxl_threads "$(upstream_version)" -ljxl_threads -DJXL_THREADS_STATIC_DEFINE
}

recipe_libde265() {
  with_cmake -DENABLE_{SDL,DECODER,ENCODER}=OFF
  describe_to_pkg_config libde265 "$(upstream_version)" -lde265 -DLIBDE265_STATIC_BUILD
}

recipe_libheif() {
  CXXFLAGS+=" -DLIBDE265_STATIC_BUILD"
  with_cmake -DWITH_{EXAMPLES,AOM_ENCODER,AOM_DECODER,SvtEnc,RAV1E,GDK_PIXBUF}=OFF -DENABLE_PLUGIN_LOADING=OFF
  describe_to_pkg_config libheif "$(upstream_version)" \
    "-lheif -lde265 -ldav1d $(echo -lx265{,_10,_12}) -lstdc++" -DLIBHEIF_STATIC_BUILD
  # libvips reads and writes HEIF only if it finds these.
  printf 'builtin_%s=yes\n' h265_decoder h265_encoder avif_decoder >>"$prefix/lib/pkgconfig/libheif.pc"
}

recipe_vips() {
  CFLAGS+=" -DOPJ_STATIC"
  sed -i -E "/^subdir\('(man|po|tools|test|fuzz)'\)/d" meson.build
  with_meson -D{deprecated,examples,introspection,analyze}=false \
    -D{cgif,exif,heif,imagequant,jpeg,jpeg-xl,lcms,openjpeg,png,tiff,webp,zlib}=enabled
}
