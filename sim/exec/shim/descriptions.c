// The calls of acl/descriptions.h.
#include "acl/acl.h"

#include <stdlib.h>

struct aclDataBuffer {
    void *data;
    size_t size_bytes;
};

struct aclTensorDesc {
    aclDataType type;
    aclFormat format;
    size_t rank;
    int64_t dims[];
};

size_t aclDataTypeSize(aclDataType type)
{
    static const uint8_t bytes[] = {
        [ACL_INT8] = 1,  [ACL_UINT8] = 1,  [ACL_BOOL] = 1,   [ACL_FLOAT16] = 2,   [ACL_BF16] = 2,
        [ACL_INT16] = 2, [ACL_UINT16] = 2, [ACL_FLOAT] = 4,  [ACL_INT32] = 4,     [ACL_UINT32] = 4,
        [ACL_INT64] = 8, [ACL_UINT64] = 8, [ACL_DOUBLE] = 8, [ACL_COMPLEX64] = 8, [ACL_COMPLEX128] = 16,
    };
    return (size_t)type < sizeof bytes ? bytes[type] : 0;
}

aclDataBuffer *aclCreateDataBuffer(void *data, size_t size)
{
    aclDataBuffer *buffer = malloc(sizeof *buffer);
    if (buffer) {
        *buffer = (aclDataBuffer){data, size};
    }
    return buffer;
}

aclError aclDestroyDataBuffer(const aclDataBuffer *buffer)
{
    aclError error = buffer ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
    free((void *)buffer);
    return error;
}

void *aclGetDataBufferAddr(const aclDataBuffer *buffer)
{
    return buffer ? buffer->data : NULL;
}

size_t aclGetDataBufferSizeV2(const aclDataBuffer *buffer)
{
    return buffer ? buffer->size_bytes : 0;
}

aclTensorDesc *aclCreateTensorDesc(aclDataType type, int rank, const int64_t *dims, aclFormat format)
{
    if (rank < 0 || (rank > 0 && !dims)) {
        return NULL;
    }
    aclTensorDesc *desc = malloc(sizeof *desc + rank * sizeof *dims);
    if (desc) {
        *desc = (aclTensorDesc){type, format, rank};
        for (int i = 0; i < rank; i++) {
            desc->dims[i] = dims[i];
        }
    }
    return desc;
}

void aclDestroyTensorDesc(const aclTensorDesc *desc)
{
    free((void *)desc);
}

aclDataType aclGetTensorDescType(const aclTensorDesc *desc)
{
    return desc ? desc->type : ACL_DT_UNDEFINED;
}

aclFormat aclGetTensorDescFormat(const aclTensorDesc *desc)
{
    return desc ? desc->format : ACL_FORMAT_UNDEFINED;
}

size_t aclGetTensorDescNumDims(const aclTensorDesc *desc)
{
    return desc ? desc->rank : 0;
}

aclError aclGetTensorDescDimV2(const aclTensorDesc *desc, size_t index, int64_t *length)
{
    if (index >= aclGetTensorDescNumDims(desc) || !length) {
        return ACL_ERROR_INVALID_PARAM;
    }
    *length = desc->dims[index];
    return ACL_SUCCESS;
}

// 0 if a dimension is not known.
size_t aclGetTensorDescElementCount(const aclTensorDesc *desc)
{
    size_t count = desc ? 1 : 0;
    for (size_t i = 0; i < aclGetTensorDescNumDims(desc); i++) {
        count *= desc->dims[i] < 0 ? 0 : (size_t)desc->dims[i];
    }
    return count;
}

size_t aclGetTensorDescSize(const aclTensorDesc *desc)
{
    return aclGetTensorDescElementCount(desc) * aclDataTypeSize(aclGetTensorDescType(desc));
}
