#include "front/c/syntax.h"

#include <clang-c/Index.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/Version.h>

static_assert(CLANG_VERSION_MAJOR == 19, "the layout of Clang's tree changes between versions");
static_assert(CXBinaryOperator_Comma == clang::BO_Comma + 1);
static_assert(CXUnaryOperator_Extension == clang::UO_Extension + 1);

using namespace clang;

namespace {

QualifiedType handle(QualType type) { return static_cast<QualifiedType>(type.getAsOpaquePtr()); }
Statement handle(const Stmt *statement) { return reinterpret_cast<Statement>(statement); }
Declaration handle(const Decl *declaration) { return reinterpret_cast<Declaration>(declaration); }

Syntax make(SyntaxKind kind, std::initializer_list<const Stmt *> parts = {},
            const Decl *declaration = nullptr) {
  Syntax syntax{};
  syntax.kind = kind;
  syntax.declaration = handle(declaration);
  Statement *next = syntax.parts;
  for (const Stmt *part : parts) *next++ = handle(part);
  return syntax;
}

Syntax with_items(Syntax syntax, const void *items, size_t count) {
  syntax.items = items;
  syntax.count = static_cast<int>(count);
  return syntax;
}

Syntax unknown(const char *name) {
  Syntax syntax = make(SYNTAX_UNKNOWN);
  syntax.name = name;
  return syntax;
}

template <typename Literal> Syntax read_literal(const Literal &literal) {
  const auto &number = (const APNumericStorage &)literal; // only this cast reaches a private base
  Syntax syntax = make(SYNTAX_LITERAL);
  syntax.bits[0] = number.hasAllocation() ? number.pVal[0] : number.VAL;
  syntax.bits[1] = number.hasAllocation() ? number.pVal[1] : 0;
  return syntax;
}

Syntax read_cast(const CastExpr *node) {
  switch (node->getCastKind()) {
  case CK_LValueToRValue: return make(SYNTAX_LOAD, {node->getSubExpr()});
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr: return make(SYNTAX_DECAY, {node->getSubExpr()});
  case CK_ToUnion: return make(SYNTAX_TO_UNION, {node->getSubExpr()});
  default: break;
  }
  Syntax syntax = make(SYNTAX_CONVERT, {node->getSubExpr()});
  syntax.operation = isa<ExplicitCastExpr>(node);
  return syntax;
}

Syntax read_binary(const BinaryOperator *node) {
  Syntax syntax = make(SYNTAX_BINARY, {node->getLHS(), node->getRHS()});
  syntax.operation = node->getOpcode() + 1;
  syntax.location = node->getOperatorLoc().getRawEncoding();
  if (const auto *update = dyn_cast<CompoundAssignOperator>(node)) {
    syntax.kind = SYNTAX_UPDATE;
    syntax.operation = BinaryOperator::getOpForCompoundAssignment(node->getOpcode()) + 1;
    syntax.other_type = handle(update->getComputationResultType());
  }
  return syntax;
}

Syntax read_size(const UnaryExprOrTypeTraitExpr *node) {
  if (node->getKind() != UETT_SizeOf || !node->getTypeOfArgument()->isVariableArrayType())
    return make(SYNTAX_CONSTANT);
  Syntax syntax =
      make(SYNTAX_VARIABLE_SIZE, {node->isArgumentType() ? nullptr : node->getArgumentExpr()});
  syntax.other_type = handle(node->getTypeOfArgument());
  return syntax;
}

Syntax read_operator(const Expr *expression) {
  if (const auto *node = dyn_cast<CastExpr>(expression)) return read_cast(node);
  if (const auto *node = dyn_cast<BinaryOperator>(expression)) return read_binary(node);
  if (const auto *node = dyn_cast<UnaryExprOrTypeTraitExpr>(expression)) return read_size(node);
  if (const auto *node = dyn_cast<UnaryOperator>(expression)) {
    Syntax syntax = make(SYNTAX_UNARY, {node->getSubExpr()});
    syntax.operation = node->getOpcode() + 1;
    return syntax;
  }
  if (const auto *node = dyn_cast<MemberExpr>(expression))
    return make(node->isArrow() ? SYNTAX_ARROW : SYNTAX_MEMBER, {node->getBase()},
                node->getMemberDecl());
  if (const auto *node = dyn_cast<ArraySubscriptExpr>(expression))
    return make(SYNTAX_INDEX, {node->getLHS(), node->getRHS()});
  if (const auto *node = dyn_cast<CallExpr>(expression))
    return with_items(make(SYNTAX_CALL, {node->getCallee()}), node->getArgs(), node->getNumArgs());
  if (const auto *node = dyn_cast<ConditionalOperator>(expression))
    return make(SYNTAX_CHOICE, {node->getCond(), node->getTrueExpr(), node->getFalseExpr()});
  if (const auto *node = dyn_cast<BinaryConditionalOperator>(expression))
    return make(SYNTAX_CHOICE, {node->getCommon(), nullptr, node->getFalseExpr()});
  if (const auto *node = dyn_cast<VAArgExpr>(expression))
    return make(SYNTAX_NEXT_ARGUMENT, {node->getSubExpr()});
  if (const auto *node = dyn_cast<AtomicExpr>(expression)) {
    Syntax syntax = with_items(make(SYNTAX_ATOMIC), node->getSubExprs(), node->getNumSubExprs());
    syntax.name = node->getOpAsString().data();
    return syntax;
  }
  if (isa<AddrLabelExpr>(expression)) return unknown("the address of a label");
  if (isa<DesignatedInitUpdateExpr>(expression))
    return unknown("an initializer that overrides part of an earlier one");
  return unknown("this kind of expression");
}

const Expr *unwrap(const Expr *expression) {
  if (const auto *node = dyn_cast<ParenExpr>(expression)) return node->getSubExpr();
  if (const auto *node = dyn_cast<GenericSelectionExpr>(expression)) return node->getResultExpr();
  if (const auto *node = dyn_cast<ChooseExpr>(expression)) return node->getChosenSubExpr();
  if (const auto *node = dyn_cast<PredefinedExpr>(expression)) return node->getFunctionName();
  if (const auto *node = dyn_cast<UnaryOperator>(expression))
    return node->getOpcode() == UO_Extension ? node->getSubExpr() : nullptr;
  return nullptr;
}

Syntax read_expression(const Expr *expression) {
  if (const Expr *inner = unwrap(expression)) return make(SYNTAX_WRAPPER, {inner});
  if (const auto *node = dyn_cast<DeclRefExpr>(expression))
    return isa<EnumConstantDecl>(node->getDecl()) ? make(SYNTAX_CONSTANT)
                                                  : make(SYNTAX_NAME, {}, node->getDecl());
  if (const auto *node = dyn_cast<IntegerLiteral>(expression)) return read_literal(*node);
  if (const auto *node = dyn_cast<FloatingLiteral>(expression)) return read_literal(*node);
  if (const auto *node = dyn_cast<ConstantExpr>(expression))
    return make(SYNTAX_CONSTANT, {node->getSubExpr()});
  if (isa<CharacterLiteral, CXXBoolLiteralExpr, TypeTraitExpr, SourceLocExpr>(expression))
    return make(SYNTAX_CONSTANT);
  if (const auto *node = dyn_cast<OffsetOfExpr>(expression)) {
    Syntax syntax = with_items(make(SYNTAX_OFFSETOF), nullptr, node->getNumComponents());
    syntax.other_type = handle(node->getTypeSourceInfo()->getType());
    return syntax;
  }
  if (const auto *node = dyn_cast<StringLiteral>(expression)) {
    Syntax syntax = with_items(make(SYNTAX_STRING), node->getBytes().data(), node->getLength());
    syntax.width = static_cast<int>(node->getCharByteWidth());
    return syntax;
  }
  if (const auto *node = dyn_cast<InitListExpr>(expression)) {
    const InitListExpr *list = node->isSemanticForm() ? node : node->getSemanticForm();
    return with_items(
        make(SYNTAX_LIST, {list->getArrayFiller()}, list->getInitializedFieldInUnion()),
        list->getInits(), list->getNumInits());
  }
  if (isa<ImplicitValueInitExpr>(expression)) return make(SYNTAX_ZERO);
  if (const auto *node = dyn_cast<CompoundLiteralExpr>(expression))
    return make(SYNTAX_COMPOUND_LITERAL, {node->getInitializer()});
  if (const auto *node = dyn_cast<StmtExpr>(expression))
    return make(SYNTAX_STATEMENT_VALUE, {node->getSubStmt()});
  return read_operator(expression);
}

Syntax read_statement(const Stmt *statement) {
  if (const auto *node = dyn_cast<CompoundStmt>(statement)) {
    Syntax syntax = with_items(make(SYNTAX_BLOCK), node->body_begin(), node->size());
    syntax.location = node->getRBracLoc().getRawEncoding();
    return syntax;
  }
  if (const auto *node = dyn_cast<DeclStmt>(statement))
    return with_items(make(SYNTAX_DECLARATIONS), node->decl_begin(),
                      node->decl_end() - node->decl_begin());
  if (const auto *node = dyn_cast<IfStmt>(statement))
    return make(SYNTAX_IF, {node->getCond(), node->getThen(), node->getElse()});
  if (const auto *node = dyn_cast<ForStmt>(statement))
    return make(SYNTAX_FOR, {node->getInit(), node->getCond(), node->getInc(), node->getBody()});
  if (const auto *node = dyn_cast<WhileStmt>(statement))
    return make(SYNTAX_FOR, {nullptr, node->getCond(), nullptr, node->getBody()});
  if (const auto *node = dyn_cast<DoStmt>(statement))
    return make(SYNTAX_DO, {nullptr, node->getCond(), nullptr, node->getBody()});
  if (const auto *node = dyn_cast<SwitchStmt>(statement))
    return make(SYNTAX_SWITCH, {node->getCond(), node->getBody()});
  if (const auto *node = dyn_cast<CaseStmt>(statement))
    return make(SYNTAX_CASE, {node->getSubStmt(), node->getLHS(), node->getRHS()});
  if (const auto *node = dyn_cast<DefaultStmt>(statement))
    return make(SYNTAX_CASE, {node->getSubStmt()});
  if (const auto *node = dyn_cast<LabelStmt>(statement))
    return make(SYNTAX_LABEL, {node->getSubStmt()}, node->getDecl());
  if (const auto *node = dyn_cast<GotoStmt>(statement))
    return make(SYNTAX_GOTO, {}, node->getLabel());
  if (const auto *node = dyn_cast<ReturnStmt>(statement))
    return make(SYNTAX_RETURN, {node->getRetValue()});
  if (const auto *node = dyn_cast<AttributedStmt>(statement))
    return make(SYNTAX_WRAPPER, {node->getSubStmt()});
  if (isa<BreakStmt>(statement)) return make(SYNTAX_BREAK);
  if (isa<ContinueStmt>(statement)) return make(SYNTAX_CONTINUE);
  if (isa<NullStmt>(statement)) return make(SYNTAX_EMPTY);
  if (isa<AsmStmt>(statement)) return unknown("inline assembly");
  if (isa<IndirectGotoStmt>(statement)) return unknown("a computed goto");
  return unknown("this kind of statement");
}

CXCursorKind cursor_kind(const Decl *declaration) {
  if (isa<VarDecl>(declaration)) return CXCursor_VarDecl;
  if (isa<FunctionDecl>(declaration)) return CXCursor_FunctionDecl;
  if (isa<FieldDecl>(declaration)) return CXCursor_FieldDecl;
  return isa<TypedefDecl>(declaration) ? CXCursor_TypedefDecl : CXCursor_UnexposedDecl;
}

} // namespace

Syntax syntax_read(Statement statement) {
  const auto *node = reinterpret_cast<const Stmt *>(statement);
  const auto *expression = dyn_cast<Expr>(node);
  if (!expression) return read_statement(node);
  Syntax syntax = read_expression(expression);
  syntax.type = handle(expression->getType());
  syntax.is_const = expression->getType().isConstQualified();
  syntax.is_volatile = expression->getType().isVolatileQualified();
  return syntax;
}

Declared syntax_declared(Declaration declaration) {
  const auto *node = reinterpret_cast<const Decl *>(declaration);
  if (cursor_kind(node) == CXCursor_UnexposedDecl)
    return {CXCursor_UnexposedDecl, "", nullptr, false, false, false};
  const IdentifierInfo *name = cast<NamedDecl>(node)->getIdentifier();
  QualType type = isa<TypedefDecl>(node) ? cast<TypedefDecl>(node)->getUnderlyingType()
                                         : cast<ValueDecl>(node)->getType();
  return {cursor_kind(node),       name ? name->getNameStart() : "", handle(type),
          type.isConstQualified(), type.isVolatileQualified(),       node->hasAttrs()};
}

bool syntax_never_returns(Declaration function) {
  QualType type = reinterpret_cast<const FunctionDecl *>(function)->getType();
  return cast<FunctionType>(type.getCanonicalType())->getNoReturnAttr();
}

Statement syntax_body(Declaration function) {
  return handle(reinterpret_cast<const Decl *>(function)->getBody());
}

int64_t syntax_field_offset(Declaration unit, Declaration field, unsigned index) {
  const ASTContext &context = reinterpret_cast<const TranslationUnitDecl *>(unit)->getASTContext();
  const RecordDecl *record = reinterpret_cast<const FieldDecl *>(field)->getParent();
  return static_cast<int64_t>(context.ASTRecordLayouts.lookup(record)->getFieldOffset(index));
}

Statement syntax_array_bound(QualifiedType array) {
  const Type *type = QualType::getFromOpaquePtr(array).getTypePtr();
  return handle(cast<VariableArrayType>(type)->getSizeExpr());
}

Statement syntax_lost_operand(QualifiedType type) {
  const Type *written = QualType::getFromOpaquePtr(type).getTypePtr();
  if (const auto *node = dyn_cast<DecayedType>(written)) {
    const auto *array = dyn_cast<VariableArrayType>(node->getOriginalType().getCanonicalType());
    return array ? handle(array->getSizeExpr()) : nullptr;
  }
  const auto *node = dyn_cast<TypeOfExprType>(written);
  return node && node->isVariablyModifiedType() ? handle(node->getUnderlyingExpr()) : nullptr;
}

Syntax syntax_offsetof_step(Statement expression, int step) {
  const auto *node = reinterpret_cast<const OffsetOfExpr *>(expression);
  const OffsetOfNode &part = node->getComponent(step);
  if (part.getKind() == OffsetOfNode::Field) return make(SYNTAX_MEMBER, {}, part.getField());
  return make(SYNTAX_INDEX, {node->getIndexExpr(part.getArrayExprIndex())});
}

static bool names_constructors(StringRef text) {
  for (const char *table : {".init_array", ".fini_array", ".preinit_array", ".ctors", ".dtors"})
    if (std::string_view(text).find(table) != std::string_view::npos) return true;
  return false;
}

bool syntax_assembles_constructor(Declaration declaration) {
  const auto *node = dyn_cast<FileScopeAsmDecl>(reinterpret_cast<const Decl *>(declaration));
  return node && names_constructors(node->getAsmString()->getString());
}

void syntax_add_attribute(const void *attribute, Attributes *attributes) {
  const auto *any = static_cast<const Attr *>(attribute);
  if (const auto *node = dyn_cast<CleanupAttr>(any))
    attributes->cleanup = handle(node->getFunctionDecl());
  if (const auto *node = dyn_cast<AsmLabelAttr>(any)) {
    attributes->link_name = node->getLabel().data();
    attributes->link_name_length = static_cast<int>(node->getLabelLength());
  }
  if (const auto *node = dyn_cast<AliasAttr>(any)) {
    attributes->alias = node->getAliasee().data();
    attributes->alias_length = static_cast<int>(node->getAliaseeLength());
  }
  if (const auto *node = dyn_cast<SectionAttr>(any))
    attributes->runs_unasked |= names_constructors(node->getName());
  attributes->never_returns |= isa<C11NoReturnAttr, CXX11NoReturnAttr>(any);
  attributes->is_weak |= isa<WeakAttr, WeakRefAttr>(any);
  attributes->runs_unasked |= isa<ConstructorAttr, DestructorAttr>(any);
}
