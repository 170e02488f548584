#include "plugin/gcc/word.h"

#include "plugin/gcc/module.h"
#include "plugin/gcc/sites.h"
#include "plugin/gcc/unit.h"

namespace ttrace
{

static tree thread_local_word()
{
    static tree word;

    if (!word) {
        word = local_symbol(
            TTRACE_WORD_SYMBOL,
            build_array_type_nelts(uint32_type_node, sizeof(ttrace_word) / sizeof(uint32_t)));
        SET_DECL_ALIGN(word, alignof(ttrace_word) * BITS_PER_UNIT);
        DECL_USER_ALIGN(word) = true;
        set_decl_tls_model(word, TLS_MODEL_LOCAL_EXEC);
        share_in_module(word);
        define_variable(word, NULL_TREE);
    }
    return word;
}

tree program_word()
{
    return flag_shlib ? null_pointer_node : address_of(thread_local_word());
}

WordVariables::WordVariables()
{
    for (tree *variable : {&saved_site, &saved_context, &outer_site, &outer_context})
        *variable = create_tmp_reg(uint32_type_node, "ttrace");
}

tree WordCode::compute(tree type, tree_code code, tree first, tree second, tree third)
{
    tree result = make_ssa_name(type);

    gimple_seq_add_stmt(&statements_, gimple_build_assign(result, code, first, second, third));
    return result;
}

void WordCode::copy(tree target, tree source)
{
    gimple_seq_add_stmt(&statements_, gimple_build_assign(target, source));
}

tree WordCode::load(tree source)
{
    tree value = make_ssa_name(TYPE_MAIN_VARIANT(TREE_TYPE(source)));

    copy(value, source);
    return value;
}

/* Runs assembly that has one result. */
tree WordCode::assemble(tree type, const char *constraint, const char *text)
{
    tree result = make_ssa_name(type);
    tree name = build_tree_list(NULL_TREE, build_string(strlen(constraint) + 1, constraint));
    vec<tree, va_gc> *outputs = nullptr;

    vec_safe_push(outputs, build_tree_list(name, result));

    gasm *assembly = gimple_build_asm_vec(text, nullptr, outputs, nullptr, nullptr);
    gimple_asm_set_volatile(assembly, true);
    SSA_NAME_DEF_STMT(result) = assembly;
    gimple_seq_add_stmt(&statements_, assembly);
    return result;
}

/* Nearly every public function has a path that adopts a thread, so all that can be is in a stub. */
#define ADOPTION_STUB "ttrace.adopt"
#define ADOPT_HOOK TTRACE_MODULE_SYMBOL "+24"
static_assert(TTRACE_FIELD(adopt) == 24 && TTRACE_FIELD(word_offset) == 0);
static_assert(offsetof(ttrace_word, site) == 0);

static bool calls_adoption_stub;

static tree word_offset()
{
    return module_field(TTRACE_FIELD(word_offset), long_integer_type_node);
}

#ifdef TTRACE_TARGET_X86_64

static tree half_type()
{
    return build_qualified_type(uint32_type_node,
                                flag_shlib ? ENCODE_QUAL_ADDR_SPACE(ADDR_SPACE_SEG_FS) : 0);
}

tree WordCode::find_word()
{
    return flag_shlib ? compute(build_pointer_type(half_type()), NOP_EXPR, load(word_offset()))
                      : program_word();
}

/* GCC sees no call, so a leaf stays one, and may have data in the red zone. It takes the flags to
 * be lost in any assembly. */
void WordCode::adopt()
{
    copy(variables_.saved_site, assemble(uint32_type_node, "=a",
                                         "add {$-128, %%rsp|rsp, -128}\n\t"
                                         "call " ADOPTION_STUB "\n\t"
                                         "sub {$-128, %%rsp|rsp, -128}"));
}

static std::string adoption_stub()
{
    std::string text = "\t.att_syntax\n"
                       "\tmovq " ADOPT_HOOK "(%rip), %rax\n"
                       "\ttestq %rax, %rax\n"
                       "\tje 1f\n"
                       "\tcall *%rax\n"
                       "1:";

    text += flag_shlib ? "\tmovq " TTRACE_MODULE_SYMBOL "(%rip), %rax\n\tmovl %fs:(%rax), %eax\n"
                       : "\tmovl %fs:" TTRACE_WORD_SYMBOL "@tpoff, %eax\n";
    return text + (ix86_asm_dialect == ASM_INTEL ? "\tret\n\t.intel_syntax noprefix\n" : "\tret\n");
}

#else

static tree half_type()
{
    return uint32_type_node;
}

/* GCC would keep the thread pointer across a call, from which a fiber may return on another thread.
 */
tree WordCode::find_word()
{
    static const char thread_pointer[] = "mrs %0, tpidr_el0";
    static const char own_word[] = "mrs %0, tpidr_el0\n\t"
                                   "add %0, %0, #:tprel_hi12:" TTRACE_WORD_SYMBOL ", lsl #12\n\t"
                                   "add %0, %0, #:tprel_lo12_nc:" TTRACE_WORD_SYMBOL;
    tree pointer = assemble(ptr_type_node, "=r", flag_shlib ? thread_pointer : own_word);

    if (!flag_shlib)
        return pointer;
    return compute(ptr_type_node, POINTER_PLUS_EXPR, pointer,
                   compute(sizetype, NOP_EXPR, load(word_offset())));
}

void WordCode::adopt()
{
    static tree stub = external_symbol(ADOPTION_STUB, function_type(void_type_node, {}));

    gimple_seq_add_stmt(&statements_, gimple_build_call(stub, 0));
    add(PLAN_SAVE_SITE);
}

static std::string adoption_stub()
{
    return "\tadrp x16, " ADOPT_HOOK "\n"
           "\tldr x16, [x16, #:lo12:" ADOPT_HOOK "]\n"
           "\tcbz x16, 1f\n"
           "\tbr x16\n"
           "1:\tret\n";
}

#endif

void write_adoption_stub()
{
    if (calls_adoption_stub)
        fprintf(asm_out_file,
                "\t.pushsection .text.unlikely, \"ax\"\n\t.balign 4\n" ADOPTION_STUB
                ":\n%s\t.popsection\n",
                adoption_stub().c_str());
}

/* Volatile, since the reader is another thread. */
tree WordCode::half(size_t offset)
{
    if (!word_)
        word_ = find_word();

    tree reference = build2(MEM_REF, half_type(), unshare_expr(word_),
                            build_int_cst(build_pointer_type(half_type()), offset));
    TREE_THIS_VOLATILE(reference) = TREE_SIDE_EFFECTS(reference) = true;
    return reference;
}

static tree category_of(int site)
{
    return late_unit().slot_category(site_numbered(site));
}

void WordCode::store_site(int site)
{
    copy(site_half(), late_unit().key_of(site_numbered(site)));
}

tree WordCode::with_caller(tree category, tree caller)
{
    tree type = uint32_type_node;
    tree shifted = compute(type, LSHIFT_EXPR, caller, build_int_cst(integer_type_node, 16));

    return compute(type, BIT_IOR_EXPR, shifted, category);
}

/* ttrace_context_enter(), as a conditional move: a branch is mispredicted too often. The
 * category is used once, so that it can be an operand in memory. */
void WordCode::enter_context(tree found, int site)
{
    tree entered = with_caller(load(category_of(site)), found);
    tree is_same = compute(boolean_type_node, EQ_EXPR, compute(uint16_type_node, NOP_EXPR, found),
                           compute(uint16_type_node, NOP_EXPR, entered));
    tree context = compute(uint32_type_node, COND_EXPR, is_same, found, entered);

    copy(context_half(), context);
}

void WordCode::add(plan_operation operation, int site, int caller)
{
    switch (operation) {
    case PLAN_ADOPT:
        calls_adoption_stub = true;
        return adopt();
    case PLAN_SAVE_SITE:
        return copy(variables_.saved_site, site_half());
    case PLAN_SAVE_CONTEXT:
        return copy(variables_.saved_context, context_half());
    case PLAN_RESTORE_SITE:
        return copy(site_half(), variables_.saved_site);
    case PLAN_RESTORE_CONTEXT:
        return copy(context_half(), variables_.saved_context);
    case PLAN_STORE_SITE:
        return store_site(site);
    case PLAN_ENTER_CONTEXT:
        return enter_context(variables_.saved_context, site);
    case PLAN_STORE_CONTEXT: {
        tree category = load(category_of(site));
        tree context = with_caller(category, load(category_of(caller)));
        return copy(context_half(), context);
    }
    case PLAN_OPEN:
        copy(variables_.outer_site, site_half());
        copy(variables_.outer_context, context_half());
        store_site(site);
        return enter_context(variables_.outer_context, site);
    case PLAN_CLOSE:
        copy(context_half(), variables_.outer_context);
        return copy(site_half(), variables_.outer_site);
    default:
        gcc_unreachable();
    }
}

} // namespace ttrace
