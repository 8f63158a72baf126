// skin.comp on OpenGL ES 3.1, with no window. It takes an avatar.

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl31.h>

#include "driver_check.hpp"

static void open_context() {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
    REQUIRE(eglInitialize(display, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_ES_API));
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 1, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    REQUIRE(context != EGL_NO_CONTEXT && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
}

static void use_shader() {
    const Contents code = *aether::Skinner::shader_code(AETHER_SHADER_GLSL_ES);
    const char *source = reinterpret_cast<const char *>(code.data());
    const GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source);
    char log[4096] = "";
    glGetProgramInfoLog(program, sizeof log, nullptr, log);
    std::fputs(log, stderr);
    glUseProgram(program);
    REQUIRE(glGetError() == GL_NO_ERROR);
}

static void dispatch(const Contents &meshes, const Contents &data, Contents &output, const uint32_t groups[3]) {
    const Contents *contents[] = {&meshes, &data, &output};
    GLuint buffers[3];
    glGenBuffers(3, buffers);
    for (GLuint binding = 0; binding < 3; binding++) {
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffers[binding]);
        glBufferData(GL_SHADER_STORAGE_BUFFER, contents[binding]->size(), contents[binding]->data(), GL_DYNAMIC_COPY);
    }
    glDispatchCompute(groups[0], groups[1], groups[2]);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    // The output was bound last.
    const void *mapped = glMapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, output.size(), GL_MAP_READ_BIT);
    REQUIRE(mapped);
    std::memcpy(output.data(), mapped, output.size());
    glDeleteBuffers(3, buffers);
    REQUIRE(glGetError() == GL_NO_ERROR);
}

int main(int, char **argv) {
    open_context();
    use_shader();
    check_driver("OpenGL ES", dispatch, argv[1]);
}
